import java.util.HashMap;
import java.util.Map;

/** The sessions are many fields deep, in a map that is itself inside a map. */
public class Sessions {
    static Server server = new Server();

    static final class Server {
        final Connector[] connectors = {new Connector()};
    }

    static final class Connector {
        final Host host = new Host();
    }

    static final class Host {
        final Map<String, Context> contexts = new HashMap<>(Map.of("/", new Context()));
    }

    static final class Context {
        final Store store = new Store();
    }

    static final class Store {
        final Map<Integer, byte[]> sessions = new HashMap<>();
    }

    public static void main(String[] args) {
        Map<Integer, byte[]> sessions = server.connectors[0].host.contexts.get("/").store.sessions;
        for (int i = 0; i < 2000; i++) {
            sessions.put(Measure.FIX ? 0 : i, new byte[100_000]); // the line
        }
    }
}
