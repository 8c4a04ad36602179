import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Spends CPU time, sleep and page faults in known shares, on as many threads as it is told to. */
public class Split {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static final Queue<byte[]> KEPT = new ConcurrentLinkedQueue<>();
    static String mode;
    static volatile double sink;

    static long now() {
        return mode.equals("wall") ? System.nanoTime() : THREADS.getCurrentThreadCpuTime();
    }

    static void spend(double share) {
        if (mode.equals("faults")) {
            KEPT.add(new byte[(int) (share * (100 << 20))]);
            return;
        }
        for (long end = now() + (long) (share * 1e9); now() < end;) {
            double total = 0;
            for (int i = 0; i < 20000; i++) {
                total += Math.sqrt(i);
            }
            sink = total;
        }
    }

    static void heavy() {
        spend(0.6);
    }

    static void light() {
        spend(0.2);
    }

    static void napping() {
        try {
            Thread.sleep(400);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static void timed(Runnable part, String name) {
        long start = now();
        part.run();
        double seconds = (now() - start) / 1e9;
        System.out.println(name + " " + seconds);
    }

    static void work() {
        timed(Split::heavy, "heavy");
        timed(Split::napping, "napping");
        timed(Split::light, "light");
    }

    public static void main(String[] args) {
        mode = args[0];
        for (int i = 1; i < Integer.parseInt(args[1]); i++) {
            new Thread(Split::work).start();
        }
        work();
    }
}
