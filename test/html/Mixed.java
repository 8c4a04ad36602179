/** Old regions crowded with live and dead arrays of many sizes, and arrays that span regions. */
public class Mixed {
    static final Object[] SMALL = new Object[100_000];
    static final long[][] BIG = new long[10][];

    private static final class Dead {
    }

    public static void main(String[] args) {
        for (int i = 0; i < SMALL.length; i++) {
            SMALL[i] = new short[i % 40];
        }
        System.gc();
        for (int i = 0; i < SMALL.length; i += 3) {
            SMALL[i] = null;
        }
        for (int i = 0; i < BIG.length; i++) {
            BIG[i] = new long[1 << 18];
        }
        SMALL[0] = new Dead[1 << 20];
        SMALL[0] = null;
    }
}
