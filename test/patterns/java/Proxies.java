import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;

/** Each proxy gets a loader of its own, and so a class of its own. */
public class Proxies {
    static final List<Object> CLIENTS = new ArrayList<>();

    public static void main(String[] args) {
        Class<?>[] types = {java.sql.Connection.class};
        for (int i = 0; i < 6000; i++) {
            ClassLoader loader =
                Measure.FIX ? Proxies.class.getClassLoader() : new ClassLoader() { };
            CLIENTS.add(Proxy.newProxyInstance(loader, types, (a, b, c) -> null)); // the line
            if (i % 200 == 0) {
                System.gc();
            }
        }
    }
}
