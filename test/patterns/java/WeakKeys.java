import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;

/** Each value of a WeakHashMap refers to its own key. */
public class WeakKeys {
    static final Map<Object, Layout> LAYOUTS = new WeakHashMap<>();

    record Layout(Object document, byte[] glyphs) { }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 2000; i++) {
            Object document = new Object();
            Object back = Measure.FIX ? new WeakReference<>(document) : document;
            LAYOUTS.put(document, new Layout(back, new byte[100_000])); // the line
        }
        System.gc();
        Thread.sleep(200);
        LAYOUTS.size(); // which drops the entries whose keys have died
    }
}
