import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Every request sets a timeout and cancels it. */
public class Timeouts {
    static final ScheduledThreadPoolExecutor TIMER =
        new ScheduledThreadPoolExecutor(1, Measure::daemon);

    public static void main(String[] args) {
        TIMER.setRemoveOnCancelPolicy(Measure.FIX);
        for (int i = 0; i < 2_500_000; i++) {
            TIMER.schedule(() -> { }, 1, TimeUnit.HOURS).cancel(false); // the line
        }
    }
}
