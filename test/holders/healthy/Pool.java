import java.io.ByteArrayOutputStream;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.zip.GZIPOutputStream;

/** A pool whose jobs reuse small thread-local buffers, and close what they open. */
public class Pool {
    static final ThreadLocal<byte[]> BUFFER = ThreadLocal.withInitial(() -> new byte[65_536]);

    static int compress() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(100_000);
        try (GZIPOutputStream zipped = new GZIPOutputStream(bytes)) {
            zipped.write(BUFFER.get());
        }
        return bytes.size();
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(16);
        for (int job = 0; job < 5000; job++) {
            pool.submit(Pool::compress).get();
        }
        pool.shutdown();
    }
}
