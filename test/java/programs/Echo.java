/** Copies its input and arguments to its output, then ends as the first argument says. */
public class Echo {
    public static void main(String[] args) throws Exception {
        System.in.transferTo(System.out);
        System.out.println(String.join("|", args));
        System.err.println("on standard error");
        if (args[0].equals("throw")) {
            throw new IllegalStateException("as asked");
        } else if (args[0].equals("exit")) {
            System.exit(7);
        } else if (args[0].equals("halt")) {
            Runtime.getRuntime().halt(8);
        }
    }
}
