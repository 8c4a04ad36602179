import java.util.ArrayList;
import java.util.List;

/** Its shutdown hook lets go of what it kept. It ends in the way that its argument names. */
public class Hooked {
    static final List<byte[]> KEPT = new ArrayList<>();

    static void fill() {
        for (int i = 0; i < 100_000; i++) {
            KEPT.add(new byte[1000]);
        }
    }

    static void fillLater() {
        try {
            Thread.sleep(300);
        } catch (InterruptedException unexpected) {
            return;
        }
        fill();
    }

    public static void main(String[] arguments) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(KEPT::clear));
        if (arguments[0].equals("thread")) {
            new Thread(Hooked::fillLater).start();
            return;
        }
        fill();
        if (arguments[0].equals("exit")) {
            System.exit(0);
        }
        if (arguments[0].equals("signal")) {
            new ProcessBuilder("kill", Long.toString(ProcessHandle.current().pid())).start();
            Thread.sleep(60_000);
        }
    }
}
