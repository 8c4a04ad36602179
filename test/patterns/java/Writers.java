import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Each thread of a pool writes one large heap buffer to a channel. */
public class Writers {
    static final byte[] DATA = new byte[8 << 20];
    static final ExecutorService POOL = Executors.newFixedThreadPool(30, Measure::daemon);

    static Void write() throws Exception {
        int piece = Measure.FIX ? 64 << 10 : DATA.length;
        try (FileChannel file = FileChannel.open(Path.of("/dev/null"), StandardOpenOption.WRITE)) {
            for (int at = 0; at < DATA.length; at += piece) {
                file.write(ByteBuffer.wrap(DATA, at, piece)); // the line
            }
        }
        return null;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 30; i++) {
            POOL.submit(Writers::write).get();
        }
    }
}
