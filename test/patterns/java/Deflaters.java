import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;

/** A Deflater keeps zlib's buffers until it is ended. */
public class Deflaters {
    static final List<Deflater> USED = new ArrayList<>();

    public static void main(String[] args) {
        byte[] text = new byte[70_000];
        for (int i = 0; i < 1000; i++) {
            Deflater deflater = new Deflater(); // the line
            deflater.setInput(text);
            deflater.finish();
            deflater.deflate(new byte[1000]);
            if (Measure.FIX) {
                deflater.end();
            }
            USED.add(deflater);
        }
    }
}
