import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** One large message stays in the StringBuilder of every thread of a pool. */
public class Builders {
    static final ThreadLocal<StringBuilder> BUFFER = ThreadLocal.withInitial(StringBuilder::new);
    static final ExecutorService POOL = Executors.newFixedThreadPool(64, Measure::daemon);

    static int log(String message) {
        StringBuilder text = BUFFER.get();
        text.setLength(0);
        int length = text.append(message).length(); // the line
        if (Measure.FIX) {
            text.setLength(0);
            text.trimToSize();
        }
        return length;
    }

    public static void main(String[] args) throws Exception {
        String trace = "frame\n".repeat(690_000);
        for (int i = 0; i < 1064; i++) {
            String message = i < 64 ? trace : "ok";
            POOL.submit(() -> log(message)).get();
        }
    }
}
