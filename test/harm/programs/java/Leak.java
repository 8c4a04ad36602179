import java.util.ArrayList;
import java.util.List;

/** Fills a local list until it dies. With `once`, it asks for too much at a stroke. */
public class Leak {
    public static void main(String[] arguments) throws InterruptedException {
        List<Object> seen = new ArrayList<>();
        if (arguments.length > 0) {
            System.gc();
            seen.add(new long[1 << 30]);
        }
        while (true) {
            for (int i = 0; i < 200; i++) {
                seen.add(new byte[1000]);
            }
            Thread.sleep(1);
        }
    }
}
