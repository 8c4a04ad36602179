import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.Provider;
import java.security.Security;
import java.util.stream.Stream;

/** A servlet that registers a security provider, and leaves it there when it is undeployed. */
@WebServlet("/version")
public class Reports extends HttpServlet {
    static final String VERSION = "Reports" + System.nanoTime();
    static final Object[] FONTS = Stream.generate(() -> new int[25_000]).limit(200).toArray();

    @Override
    public void init() {
        Security.addProvider(new Provider(VERSION, "1", "signs reports") {});
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse reply) throws IOException {
        reply.getWriter().print(VERSION);
    }
}
