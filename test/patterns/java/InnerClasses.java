import java.util.ArrayList;
import java.util.List;

/** Each receipt needs one number, but keeps the request that made it. */
public class InnerClasses {
    static final List<Object> RECEIPTS = new ArrayList<>();

    record Plain(int size) { }

    static final class Request {
        byte[] body;

        final class Receipt {
            int size() {
                return body.length;
            }
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 2000; i++) {
            Request request = new Request();
            request.body = new byte[100_000]; // the line
            RECEIPTS.add(Measure.FIX ? new Plain(request.body.length) : request.new Receipt());
        }
    }
}
