import java.util.ArrayList;
import java.util.List;

/** The first three rows of each result keep all the others. */
public class SubLists {
    static final List<List<byte[]>> PREVIEWS = new ArrayList<>();

    public static void main(String[] args) {
        for (int query = 0; query < 200; query++) {
            List<byte[]> rows = new ArrayList<>();
            for (int i = 0; i < 1000; i++) {
                rows.add(new byte[1000]); // the line
            }
            PREVIEWS.add(Measure.FIX ? new ArrayList<>(rows.subList(0, 3)) : rows.subList(0, 3));
        }
    }
}
