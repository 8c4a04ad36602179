import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.zip.Deflater;

/** Its threads compile, collect, unload classes, start processes and overflow their stacks. */
public class Turmoil {
    static final long STOP = System.nanoTime()
        + (long) (1e9 * Double.parseDouble(System.getenv().getOrDefault("SECONDS", "2")));
    static volatile Object sink;

    static int recurse(int depth) {
        return recurse(depth + 1) + 1;
    }

    static Object overflow() {
        try {
            return recurse(0);
        } catch (StackOverflowError expected) {
            return expected;
        }
    }

    static Object define() {
        Runnable made = (Runnable) Proxy.newProxyInstance(new URLClassLoader(new URL[0]),
            new Class<?>[] {Runnable.class}, (proxy, method, arguments) -> null);
        IntStream.range(0, 3000).forEach(i -> made.run());
        return made;
    }

    static Object collect() throws Exception {
        Deflater deflater = new Deflater();
        deflater.setInput(new byte[1 << 20]);
        deflater.deflate(new byte[1 << 16]);
        deflater.end();
        Thread brief = new Thread(System::gc);
        brief.start();
        brief.join();
        Thread.sleep(40);
        return new ProcessBuilder("true").start().waitFor();
    }

    static Thread repeat(Callable<Object> work) {
        Thread thread = new Thread(() -> {
            try {
                while (System.nanoTime() < STOP) {
                    sink = work.call();
                }
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        });
        thread.start();
        return thread;
    }

    public static void main(String[] args) throws Exception {
        List<Thread> threads = new ArrayList<>(List.of(
            repeat(Turmoil::overflow), repeat(Turmoil::define), repeat(Turmoil::collect),
            repeat(() -> IntStream.range(0, 5000).mapToObj(i -> "text " + i).sorted().toList())));
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println("done");
    }
}
