import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** THREADS threads, each DEPTH frames deep. */
public class DeepStacks {
    static final List<byte[]> KEPT = new ArrayList<>();

    static int descend(int depth, CountDownLatch arrived) {
        if (depth > 0) {
            return descend(depth - 1, arrived) + 1;
        }
        arrived.countDown();
        while (true) {
            LockSupport.park();
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        int count = Integer.parseInt(arguments[0]);
        int depth = Integer.parseInt(arguments[1]);
        CountDownLatch arrived = new CountDownLatch(count);
        for (int i = 0; i < count; i++) {
            Thread thread = new Thread(null, () -> descend(depth, arrived), "deep", 1L << 26);
            thread.setDaemon(true);
            thread.start();
        }
        arrived.await();
        for (int i = 0; i < 20_000; i++) {
            KEPT.add(new byte[1000]);
        }
        Thread.sleep(1000);
    }
}
