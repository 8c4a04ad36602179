import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** One thread for each item, and each holds its array while it is blocked in put. */
public class Producers {
    static final BlockingQueue<long[]> QUEUE = new ArrayBlockingQueue<>(1);

    static void produce() {
        try {
            for (;;) {
                QUEUE.put(new long[500_000]); // the line
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < (Measure.FIX ? 1 : 60); i++) {
            Thread thread = Measure.daemon(Producers::produce);
            thread.start();
            while (thread.getState() != Thread.State.WAITING) {
                Thread.yield();
            }
        }
    }
}
