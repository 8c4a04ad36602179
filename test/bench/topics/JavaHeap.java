/** Holds the given number of small objects until its input closes. */
public class JavaHeap {
    static final class Order {
        long id;
        long price;
    }

    static Order[] orders;

    public static void main(String[] args) throws Exception {
        orders = new Order[Integer.parseInt(args[0])];
        for (int i = 0; i < orders.length; i++) {
            orders[i] = new Order();
        }
        System.gc();
        System.out.println("ready");
        System.in.readAllBytes();
    }
}
