import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Each connection starts a repeating task, and nothing stops it when the connection ends. */
public class Heartbeats {
    static final ScheduledThreadPoolExecutor TIMER =
        new ScheduledThreadPoolExecutor(1, Measure::daemon);

    public static void main(String[] args) {
        TIMER.setRemoveOnCancelPolicy(true);
        for (int i = 0; i < 2000; i++) {
            byte[] buffer = new byte[100_000]; // the line
            ScheduledFuture<?> beat =
                TIMER.scheduleAtFixedRate(() -> buffer[0]++, 1, 1, TimeUnit.HOURS);
            if (Measure.FIX) {
                beat.cancel(false);
            }
        }
    }
}
