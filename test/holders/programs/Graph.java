import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Builds the graph in the file args[0]. Each line is an object's three references, with -1 for
 * none, and the first four objects are the roots.
 */
public class Graph {
    static class Node {
        Node a;
        Node b;
        Node c;
    }

    static class Top extends Node {}

    static Node NORTH;
    static Node EAST;
    static Node SOUTH;
    static Node WEST;

    public static void main(String[] args) throws Exception {
        List<String> rows = Files.readAllLines(Path.of(args[0]));
        Node[] objects = new Node[rows.size() + 1]; // the first stays null
        for (int i = 1; i < objects.length; i++) {
            objects[i] = i <= 4 ? new Top() : new Node();
        }
        for (int i = 1; i < objects.length; i++) {
            String[] row = rows.get(i - 1).split(" ");
            objects[i].a = objects[Integer.parseInt(row[0]) + 1];
            objects[i].b = objects[Integer.parseInt(row[1]) + 1];
            objects[i].c = objects[Integer.parseInt(row[2]) + 1];
        }
        NORTH = objects[1];
        EAST = "1".equals(System.getenv("CLEAR")) ? null : objects[2];
        SOUTH = objects[3];
        WEST = objects[4];
    }
}
