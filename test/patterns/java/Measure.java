import java.nio.file.Files;
import java.nio.file.Path;

/** Runs a case, and says how much memory it left in use. With FIX=1, it follows the advice. */
public class Measure {
    static final boolean FIX = "1".equals(System.getenv("FIX"));

    public static void main(String[] args) throws Exception {
        Class.forName(args[0]).getMethod("main", String[].class).invoke(null, (Object) args);
        String pages = Files.readString(Path.of("/proc/self/statm")).split(" ")[1];
        System.out.println("rss=" + (Long.parseLong(pages) << 12));
        System.gc();
        Runtime runtime = Runtime.getRuntime();
        System.out.println("heap=" + (runtime.totalMemory() - runtime.freeMemory()));
    }

    static Thread daemon(Runnable work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        return thread;
    }
}
