/** After a burst of short-lived arrays it idles, with far more heap than it needs. */
public class Idle {
    static final byte[][] KEPT = new byte[2000][];

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 32_000; i++) {
            KEPT[i < KEPT.length ? i : 0] = new byte[100_000]; // the line
        }
        Thread.sleep(Long.getLong("idle", 0));
    }
}
