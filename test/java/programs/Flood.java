/** Makes as many drops as its argument says on each of two threads, and keeps none. */
public class Flood {
    record Drop(long a, long b, long c, long d, long e, long f) {}

    static void pour(int count) {
        Drop[] latest = new Drop[1024];
        for (int i = 0; i < count; i++) {
            latest[i % latest.length] = new Drop(i, i, i, i, i, i);
        }
    }

    public static void main(String[] args) {
        int count = Integer.parseInt(args[0]);
        new Thread(() -> pour(count)).start();
        pour(count);
    }
}
