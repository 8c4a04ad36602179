import java.util.Scanner;

/** For each line it reads, allocates as many objects as its argument says. */
public class Allocate {
    record Record(long id, long price) {}

    static final Record[] LATEST = new Record[64];

    static void allocate(int count) {
        for (int id = 0; id < count; id++) {
            LATEST[id % LATEST.length] = new Record(id, id);
        }
    }

    public static void main(String[] args) {
        System.out.println("done");
        for (Scanner input = new Scanner(System.in); input.hasNextLine(); input.nextLine()) {
            allocate(Integer.parseInt(args[0]));
            System.out.println("done");
        }
    }
}
