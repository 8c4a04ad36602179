/** Every failure throws one exception, and try-with-resources adds another to it each time. */
public class SharedException {
    static final RuntimeException BUSY = new IllegalStateException("busy");

    static void failToClose() {
        throw new IllegalStateException("already closed"); // the line
    }

    public static void main(String[] args) {
        int failures = 0;
        while (failures < 300_000) {
            try (AutoCloseable connection = SharedException::failToClose) {
                throw Measure.FIX ? new IllegalStateException("busy") : BUSY;
            } catch (Exception failure) {
                failures++;
            }
        }
    }
}
