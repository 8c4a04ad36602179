import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Jobs are submitted far faster than the pool's one thread takes them. */
public class Backlog {
    static final ThreadPoolExecutor POOL = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS,
        Measure.FIX ? new ArrayBlockingQueue<>(10) : new LinkedBlockingQueue<>(), Measure::daemon,
        new ThreadPoolExecutor.CallerRunsPolicy());

    public static void main(String[] args) {
        POOL.execute(() -> LockSupport.parkNanos(Long.MAX_VALUE));
        for (int i = 0; i < 2000; i++) {
            byte[] message = new byte[100_000]; // the line
            POOL.execute(() -> message[0]++);
        }
    }
}
