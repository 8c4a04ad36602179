import java.util.HashMap;
import java.util.Map;

/** Builds a long list and a large map with holes. Arguments: ORDERS. */
public class BigHeap {
    record Link(long value, Link next) {}

    record Order(long id, String name, double[] items) {}

    static Link links;
    static final Map<String, Order> ORDERS = new HashMap<>();

    public static void main(String[] args) {
        int count = Integer.parseInt(args[0]);
        for (int i = 1; i <= 2 * count; i++) {
            links = new Link(i, links);
        }
        for (int i = 1; i <= count; i++) {
            String name = "order-" + i;
            ORDERS.put(name, new Order(i, name, new double[i % 60]));
        }
        for (int i = 1; i <= count; i += 3) {
            ORDERS.remove("order-" + i);
        }
        System.out.println(ORDERS.size());
    }
}
