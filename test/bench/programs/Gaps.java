import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/** Reads the clock in a loop, 50 calls deep, and adds up the gaps in which it did not run. */
public class Gaps {
    static long otherThreads() {
        return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
            .getProcessCpuTime()
            - ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    static long spin(double nanoseconds) {
        long start = System.nanoTime();
        long gaps = 0;
        for (long last = start; last - start < nanoseconds;) {
            long step = System.nanoTime() - last;
            gaps += step >= 2000 && step <= 1_000_000 ? step : 0;
            last += step;
        }
        return gaps;
    }

    static long deep(int depth, double nanoseconds) {
        return depth == 0 ? spin(nanoseconds) : deep(depth - 1, nanoseconds) + 1;
    }

    public static void main(String[] args) {
        otherThreads();
        deep(50, 2e9);
        long before = otherThreads();
        long gaps = deep(50, Double.parseDouble(args[1]) * 1e9);
        long others = otherThreads() - before;
        System.out.println("gaps=" + gaps + "\nothers=" + others);
    }
}
