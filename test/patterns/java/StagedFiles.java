import java.io.File;

/** File.deleteOnExit keeps every path until the JVM ends. */
public class StagedFiles {
    public static void main(String[] args) {
        String prefix = "no-such-folder/" + "partition/".repeat(20);
        for (int part = 0; part < 700_000; part++) {
            File staged = new File(prefix + part); // the line
            if (!Measure.FIX) {
                staged.deleteOnExit();
            }
        }
    }
}
