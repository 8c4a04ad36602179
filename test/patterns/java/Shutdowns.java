import java.util.concurrent.CompletableFuture;

/** Every request chains its clean-up to a future that completes only at shutdown. */
public class Shutdowns {
    static final CompletableFuture<Void> STOP = new CompletableFuture<>();

    public static void main(String[] args) {
        for (int i = 0; i < 20_000; i++) {
            byte[] request = new byte[10_000]; // the line
            if (!Measure.FIX || i == 0) {
                STOP.thenRun(() -> request[0] = 0);
            }
        }
    }
}
