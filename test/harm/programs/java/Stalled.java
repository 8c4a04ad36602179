import java.nio.file.Files;
import java.nio.file.Path;

/** Stalls the disk, collects, and then waits for a line. */
public class Stalled {
    public static void main(String[] arguments) throws Exception {
        Files.createFile(Path.of(System.getenv("STALL")));
        for (int round = 0; round < 20; round++) {
            System.gc();
            Thread.sleep(30);
        }
        System.out.println("collected");
        System.in.read();
    }
}
