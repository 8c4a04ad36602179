import java.util.ArrayList;
import java.util.List;

/**
 * Each buffer is just over half of a 1 MiB region, so it takes a whole region to itself.
 * With the argument `fixed` it is 24 bytes shorter. With `wait` the program stays up for attaching.
 */
public class Humongous {
    static final List<byte[]> BUFFERS = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        int length = List.of(args).contains("fixed") ? 524_265 : 524_289;
        for (int i = 0; i < 400; i++) {
            BUFFERS.add(new byte[length]);
        }
        if (List.of(args).contains("wait")) {
            System.out.println("ready");
            System.in.readAllBytes();
        }
    }
}
