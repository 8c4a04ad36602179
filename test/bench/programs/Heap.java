import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Scanner;

/**
 * Builds a heap, then changes a little of it for each line of its input. Arguments: SHAPE COUNT.
 *
 * <p>dense: objects of one class. shop: orders of many classes, which refer to customers at random.
 */
public class Heap {
    record Record(long id, long price) {}

    record Customer(String name, Customer referrer) {}

    record Order(long id, Customer customer, List<Object> items) {}

    record Book(long price, String label) {}

    record Tool(int price, String label, int[] sizes) {}

    record Food(double price, String label, Long grams) {}

    record Gift(Object item, StringBuilder card) {}

    static final Random RANDOM = new Random(1);
    static final List<String> LABELS = new ArrayList<>();
    static final List<Customer> CUSTOMERS = new ArrayList<>();
    static final Map<String, Order> ORDERS = new HashMap<>();
    static final List<Record> RECORDS = new ArrayList<>();

    static <T> T anyOf(List<T> list) {
        return list.isEmpty() ? null : list.get(RANDOM.nextInt(list.size()));
    }

    static Object item(int number) {
        return switch (number % 5) {
            case 0 -> new Tool(number, anyOf(LABELS), new int[number % 7]);
            case 1 -> new Food(number, anyOf(LABELS), 1000L + number);
            case 2 -> new Gift(item(number + 1), new StringBuilder("for you"));
            default -> new Book(number, anyOf(LABELS));
        };
    }

    static void order(int id) {
        List<Object> items = new ArrayList<>();
        for (int i = 0; i <= id % 4; i++) {
            items.add(item(id + i));
        }
        ORDERS.put("order " + id, new Order(id, anyOf(CUSTOMERS), items));
    }

    public static void main(String[] args) {
        boolean isShop = args[0].equals("shop");
        int count = Integer.parseInt(args[1]);
        for (int i = 0; i < 1000; i++) {
            LABELS.add("label " + i);
        }
        for (int i = 0; isShop && i < count / 20; i++) {
            CUSTOMERS.add(new Customer("customer " + i, anyOf(CUSTOMERS)));
        }
        for (int id = 0; id < count; id++) {
            if (isShop) {
                order(id);
            } else {
                RECORDS.add(new Record(id, id));
            }
        }
        System.out.println("done");
        for (Scanner input = new Scanner(System.in); input.hasNextLine(); input.nextLine()) {
            // This leaves young objects, and old garbage.
            for (int i = 0; isShop && i < count / 100; i++) {
                order(RANDOM.nextInt(count));
            }
            System.out.println("done");
        }
    }
}
