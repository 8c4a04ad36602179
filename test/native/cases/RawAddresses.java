import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Keeps the addresses of native blocks in a long[], and the same bits of others in a double[]. */
public class RawAddresses {
    static final long[] ADDRESSES = new long[100];
    static final double[] NUMBERS = new double[100];

    static long filled(Unsafe unsafe, long bytes) {
        long address = unsafe.allocateMemory(bytes);
        unsafe.setMemory(address, bytes, (byte) 1);
        return address;
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        for (int i = 0; i < ADDRESSES.length; i++) {
            ADDRESSES[i] = filled(unsafe, 2 << 20);
            NUMBERS[i] = Double.longBitsToDouble(filled(unsafe, 1 << 20));
        }
    }
}
