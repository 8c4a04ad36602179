import java.io.File;
import java.lang.ref.WeakReference;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLClassLoader;

/**
 * Leaves dead objects of an unloaded class between live ones, in regions too full to be evacuated.
 * Needs -XX:+ExplicitGCInvokesConcurrent and -XX:MaxTenuringThreshold=0.
 */
public class Unloading {
    public static final class Plugin { }

    static final class Host {
        final long[] ballast = new long[30];
        Object plugin;
    }

    static final Host[] HOSTS = new Host[20_000];

    static WeakReference<Class<?>> plugIn() throws Exception {
        URL[] path = {new File(System.getProperty("java.class.path")).toURI().toURL()};
        try (URLClassLoader loader = new URLClassLoader(path, null)) {
            Constructor<?> maker = loader.loadClass("Unloading$Plugin").getConstructor();
            for (int i = 0; i < HOSTS.length; i++) {
                HOSTS[i] = new Host();
                HOSTS[i].plugin = maker.newInstance();
            }
            return new WeakReference<>(maker.getDeclaringClass());
        }
    }

    public static void main(String[] args) throws Exception {
        WeakReference<Class<?>> plugin = plugIn();
        System.gc();
        for (Host host : HOSTS) {
            host.plugin = null;
        }
        while (!plugin.refersTo(null)) {
            System.gc();
        }
        Pause.ifAsked(args);
    }
}
