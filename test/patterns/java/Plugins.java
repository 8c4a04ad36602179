import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;

/** One object of each version of a plugin keeps its class loader, and that keeps its table. */
public class Plugins {
    static final List<Object> REGISTRY = new ArrayList<>();

    public static final class Plugin {
        static final byte[][] TABLE = new byte[100][100_000]; // the line
    }

    public static void main(String[] args) throws Exception {
        URL[] folder = {Plugins.class.getProtectionDomain().getCodeSource().getLocation()};
        for (int i = 0; i < 20; i++) {
            if (Measure.FIX) {
                REGISTRY.clear();
            }
            Class<?> type = new URLClassLoader(folder, null).loadClass("Plugins$Plugin");
            REGISTRY.add(type.getConstructor().newInstance());
        }
    }
}
