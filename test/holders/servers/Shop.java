import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A servlet with a cache that never hits, and a thread-local that nothing clears. */
@WebServlet("/buy")
public class Shop extends HttpServlet {
    static final Map<Long, byte[]> PAGES = new ConcurrentHashMap<>();
    static final ThreadLocal<List<long[]>> TRAIL = ThreadLocal.withInitial(ArrayList::new);

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse reply) throws IOException {
        PAGES.put(System.nanoTime(), new byte[250_000]); // the cache
        TRAIL.get().add(new long[20_000]); // the thread-local
        reply.getWriter().print("sold");
    }
}
