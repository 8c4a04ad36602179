import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Keeps direct buffers or Inflaters, or drops direct buffers with no collection to free them. */
public class NativeBuffers {
    static final List<Object> REGISTRY = new ArrayList<>();

    static void keepInflaters() throws DataFormatException {
        byte[] plain = new byte[65536];
        byte[] packed = new byte[70000];
        new Random(1).nextBytes(plain);
        Deflater deflater = new Deflater();
        deflater.setInput(plain);
        deflater.finish();
        int length = deflater.deflate(packed);
        for (int i = 0; i < 6000; i++) {
            Inflater inflater = new Inflater();
            inflater.setInput(packed, 0, length);
            inflater.inflate(plain, 0, 60000);
            REGISTRY.add(inflater);
        }
    }

    public static void main(String[] arguments) throws DataFormatException {
        if (arguments[0].equals("inflater")) {
            keepInflaters();
            return;
        }
        for (int i = 0; i < 300; i++) {
            REGISTRY.add(ByteBuffer.allocateDirect(1 << 20));
        }
        if (arguments[0].equals("dropped")) {
            REGISTRY.clear();
        }
    }
}
