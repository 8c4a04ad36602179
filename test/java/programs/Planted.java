import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Known numbers of objects, each class held in its own way. Needs a young generation of 64 MiB. */
public class Planted {
    static final class InStatic { }

    static final class OnStack { }

    static final class OnWorkerStack { }

    static final class OnVirtualStack { }

    static final class InThreadLocal { }

    static final class InClassValue { }

    static final class Soft { }

    static final class Weak { }

    static final class Phantom { }

    static final class Dropped { }

    static final class Finalizable {
        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            // Only the first is ever finalized, so the others outlast a collection.
            parkForever();
        }
    }

    static final List<Object> KEPT = new ArrayList<>();
    static final List<Object> REFERENCES = new ArrayList<>();
    static final ThreadLocal<Object> LOCAL = new ThreadLocal<>();
    static final ClassValue<Object> PER_CLASS = new ClassValue<>() {
        @Override
        protected Object computeValue(Class<?> type) {
            return many(600, InClassValue::new);
        }
    };
    static Object arrays;
    static volatile Object sink;

    static List<Object> many(int count, Supplier<Object> maker) {
        List<Object> made = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            made.add(maker.get());
        }
        return made;
    }

    static void parkForever() {
        while (true) {
            LockSupport.park();
        }
    }

    static void hold(List<Object> objects, CountDownLatch holding) {
        holding.countDown();
        parkForever();
        Reference.reachabilityFence(objects);
    }

    static void plantInThreads() throws Exception {
        boolean hasVirtualThreads = Runtime.version().feature() >= 21;
        CountDownLatch holding = new CountDownLatch(hasVirtualThreads ? 51 : 1);
        Thread worker = new Thread(() -> hold(many(400, OnWorkerStack::new), holding), "worker");
        worker.setDaemon(true);
        worker.start();
        if (hasVirtualThreads) {
            Runnable task = () -> hold(many(7, OnVirtualStack::new), holding);
            for (int i = 0; i < 50; i++) {
                Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
            }
        }
        holding.await();
    }

    static void plant() {
        KEPT.addAll(many(1000, InStatic::new));
        LOCAL.set(many(500, InThreadLocal::new));
        PER_CLASS.get(Planted.class);
        arrays = new Object[] {new InStatic[3][5], new long[300_000], new short[7], new double[0]};
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        REFERENCES.addAll(many(100, () -> new SoftReference<>(new Soft())));
        REFERENCES.addAll(many(200, () -> new WeakReference<>(new Weak())));
        REFERENCES.addAll(many(30, () -> new PhantomReference<>(new Phantom(), queue)));
        sink = many(20, Finalizable::new);
        sink = many(700, Dropped::new);
        sink = null;
    }

    public static void main(String[] args) throws Exception {
        List<Object> local = many(300, OnStack::new);
        plantInThreads();
        plant();
        Pause.ifAsked(args);
        Reference.reachabilityFence(local);
    }
}
