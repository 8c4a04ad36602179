import java.util.ArrayList;
import java.util.List;

/** Makes parts on three lines, then has a collection move the survivors. */
public class Sites {
    static final class Part {
        final long kind;

        Part(long kind) {
            this.kind = kind;
        }
    }

    static final List<Part> KEPT = new ArrayList<>();
    static volatile Part sink;

    static Part inner() {
        return new Part(3);
    }

    static void plant(int scale) {
        for (int i = 0; i < 60 * scale; i++) {
            sink = new Part(1);
            if (i % 20 == 0) {
                KEPT.add(sink);
            }
        }
        sink = null;
        for (int i = 0; i < scale; i++) {
            KEPT.add(new Part(2));
            KEPT.add(inner());
            KEPT.add(inner());
        }
    }

    public static void main(String[] args) {
        plant(Integer.parseInt(args[0]));
        System.gc();
    }
}
