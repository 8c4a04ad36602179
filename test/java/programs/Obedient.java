import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Obeys and echoes each line of its input, then exits with 3. */
public class Obedient {
    static final class Marker { }

    /** A link that can tell whether it, or what it points to, was damaged. */
    static final class Link {
        final Link next;
        final int[] cells;

        Link(Link next, int length) {
            this.next = next;
            cells = new int[length];
            Arrays.fill(cells, length);
        }

        boolean isWhole() {
            return cells[cells.length - 1] == cells.length && (next == null || next.isWhole());
        }
    }

    static final List<Marker> MARKERS = new ArrayList<>();
    static final List<byte[]> BALLAST = new ArrayList<>();

    static void churn() {
        Link[] chains = new Link[500];
        for (int round = 0; ; round = (round + 1) % 1_000_003) {
            int at = round % chains.length;
            if (chains[at] != null && !chains[at].isWhole()) {
                Runtime.getRuntime().halt(99);
            }
            boolean isHumongous = round % 20_011 == 0;
            chains[at] = new Link(round % 7 == 0 ? null : chains[at],
                isHumongous ? 200_000 : 1 + round % 97);
        }
    }

    static void obey(String command) {
        switch (command) {
            case "mark":
                for (int i = 0; i < 1000; i++) {
                    MARKERS.add(new Marker());
                }
                break;
            case "allocate":
                Thread thread = new Thread(Obedient::churn);
                thread.setDaemon(true);
                thread.start();
                break;
            case "grow":
                for (int i = 0; i < 2000; i++) {
                    BALLAST.add(new byte[100_000]);
                }
                break;
            case "shrink":
                BALLAST.clear();
                break;
            case "collect":
                System.gc();
                break;
            default:
                throw new IllegalArgumentException(command);
        }
    }

    public static void main(String[] args) throws Exception {
        obey("mark");
        System.out.println("ready " + ProcessHandle.current().pid());
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            obey(line);
            System.out.println(line);
        }
        System.exit(3);
    }
}
