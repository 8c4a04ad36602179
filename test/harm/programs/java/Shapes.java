import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A heap of one shape: `array`, `map` or `types`, and then a count. */
public class Shapes {
    static final List<Object> TYPED = new ArrayList<>();
    static Object kept;

    /** Defined again and again. */
    public static class Empty {}

    static void defineTypes(int count) throws IOException, ReflectiveOperationException {
        try (InputStream file = Shapes.class.getResourceAsStream("Shapes$Empty.class")) {
            byte[] code = file.readAllBytes();
            for (int i = 0; i < count; i++) {
                Class<?> type = MethodHandles.lookup().defineHiddenClass(code, true).lookupClass();
                TYPED.add(type.getConstructor().newInstance());
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        int count = Integer.parseInt(arguments[1]);
        if (arguments[0].equals("types")) {
            defineTypes(count);
            count *= 10;
        }
        if (arguments[0].equals("map")) {
            Map<Integer, int[]> map = new HashMap<>(2 * count);
            kept = map;
            for (int i = 0; i < count; i++) {
                map.put(i, new int[16]);
            }
        } else {
            int[][] array = new int[count][];
            kept = array;
            for (int i = 0; i < count; i++) {
                array[i] = new int[4];
            }
        }
        Thread.sleep(1000);
    }
}
