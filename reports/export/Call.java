import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.nd4j.linalg.api.ops.CustomOpDescriptor;
import org.nd4j.linalg.factory.Nd4j;

/** A recorded call of a custom op, and what came of it. */
final class Call {
    enum Outcome { RETURNED, FAILED, CRASHED, UNFINISHED }

    final String name;
    final List<Array> inputs = new ArrayList<>(), outputs = new ArrayList<>();
    private final List<Array> earlierOutputs = new ArrayList<>();
    long[] iArgs = {}, tArgs = {}, bArgs = {}, dArgs = {};
    long rngRoot, rngNode;
    private boolean shapesOnly;
    private Outcome recorded = Outcome.RETURNED;
    private String recordedError = "";

    Call(String name) { this.name = name; }

    void iArgs(String list) { iArgs = Array.parse(Type.INT64, list); }
    void tArgs(String list) { tArgs = Array.parse(Type.FLOAT64, list); }
    void bArgs(String list) { bArgs = Array.parse(Type.BOOL, list); }
    void dArgs(String list) { dArgs = Array.parse(Type.INT64, list); }

    void rng(long root, long node) {
        rngRoot = root;
        rngNode = node;
    }

    /** The call only asked for the shapes of the outputs. */
    void shapesOnly() { shapesOnly = true; }

    void recorded(Outcome outcome, String error) {
        recorded = outcome;
        recordedError = error;
    }

    Array input(Type type, String shape, String strides, char order) {
        return add(inputs, new Array(type, shape, strides, order));
    }

    Array output(Type type, String shape, String strides, char order) {
        return add(outputs, new Array(type, shape, strides, order));
    }

    /** What an output held before an op that adds to it. */
    Array earlierOutput(Type type, String shape, String strides, char order) {
        return add(earlierOutputs, new Array(type, shape, strides, order));
    }

    private static Array add(List<Array> arrays, Array array) {
        arrays.add(array);
        return array;
    }

    /** Whether the op does what it did. What this throws is no fault of the op's. */
    boolean run() throws ReflectiveOperationException {
        CustomOpDescriptor op = Nd4j.getExecutioner().getCustomOperations().get(name);
        if (op == null) return verdict(false, "this release has no op " + name);
        List<Array> arrays = new ArrayList<>();
        Stream.of(inputs, earlierOutputs, outputs).forEach(arrays::addAll);
        Array.place(arrays);
        inputs.forEach(Array::write);
        earlierOutputs.forEach(Array::write);
        if (outputs.isEmpty()) outputs.addAll(earlierOutputs);

        Libnd4j library = new Libnd4j(this, op);
        System.out.println(Launcher.RUNNING + name + " on ND4J " + Libnd4j.release());
        List<String> shapes = new ArrayList<>();
        String error = shapesOnly ? library.calculateShapes(shapes) : library.execute();
        if (error == null) return recorded == Outcome.RETURNED ? compare() : ended(Outcome.RETURNED, "");
        if (recorded == Outcome.RETURNED && library.calculateShapes(shapes) == null)
            for (int i = 0; i < Math.min(shapes.size(), outputs.size()); i++) {
                String shape = Arrays.toString(outputs.get(i).shape);
                if (!shape.equals(shapes.get(i)))
                    return verdict(false, "output " + i + " had the shape " + shape + ", and now has "
                            + shapes.get(i));
            }
        return ended(Outcome.FAILED, error);
    }

    /** The verdict where there are no values to compare. */
    boolean ended(Outcome now, String error) {
        System.out.println("recorded: " + describe(recorded, recordedError));
        System.out.println("now:      " + describe(now, error));
        return verdict(now == recorded, now == recorded ? "the op " + describe(now, "") + " again"
                : "the op " + describe(now, "") + ", but " + describe(recorded, "") + " when recorded");
    }

    private boolean compare() {
        if (outputs.stream().allMatch(output -> output.recorded == null))
            return verdict(true, "the op returned again, and has no values to compare");
        boolean identical = true, allowed = true;
        for (int i = 0; i < outputs.size(); i++) {
            if (outputs.get(i).recorded == null) continue;
            Difference difference = new Difference(outputs.get(i));
            System.out.println("output " + i + ": " + difference);
            identical &= difference.isNone();
            allowed &= difference.isAllowed();
        }
        return verdict(allowed, identical ? "the result is identical, bit for bit"
                : allowed ? "the bits differ, but within the tolerance" : "the result has changed");
    }

    private static String describe(Outcome outcome, String error) {
        String[] words = {"returned", "failed", "crashed", "did not return"};
        return words[outcome.ordinal()] + (error.isEmpty() ? "" : ": " + error);
    }

    private static boolean verdict(boolean matches, String why) {
        System.out.println((matches ? "MATCH: " : "MISMATCH: ") + why);
        return matches;
    }
}
