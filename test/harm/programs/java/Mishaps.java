import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Overflows its stack and interrupts threads, at moments that SEED chooses. */
public class Mishaps {
    static final List<String> KEPT = new ArrayList<>();
    static volatile Object sink;

    static int recurse(int depth) {
        sink = new int[50];
        return recurse(depth + 1) + 1;
    }

    static void churn() {
        while (!Thread.interrupted()) {
            sink = new byte[2000];
        }
    }

    public static void main(String[] arguments) throws Exception {
        Random random = new Random(Long.parseLong(System.getenv().getOrDefault("SEED", "1")));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        for (int i = 0; i < 50_000; i++) {
            KEPT.add("kept " + i);
        }
        for (int i = 0; i < 5; i++) {
            try {
                recurse(0);
            } catch (StackOverflowError expected) {
                System.out.println("overflow");
            }
            Thread thread = new Thread(Mishaps::churn);
            thread.start();
            Thread.sleep(50 + random.nextInt(100));
            thread.interrupt();
            thread.join();
        }
        Files.write(Path.of("kept.txt"), KEPT);
        System.exit(3);
    }
}
