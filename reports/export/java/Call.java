import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.nd4j.linalg.api.ops.CustomOpDescriptor;
import org.nd4j.linalg.factory.Nd4j;

/** A recorded call of an op, and what came of it. */
final class Call {
    enum Outcome { RETURNED, FAILED, CRASHED, UNFINISHED }

    final String name;
    final List<Array> inputs = new ArrayList<>(), outputs = new ArrayList<>();
    private final List<Array> earlierOutputs = new ArrayList<>();
    long[] iArgs = {}, tArgs = {}, bArgs = {}, dArgs = {};
    long rngRoot, rngNode;
    /** Of a legacy op or a sort, and otherwise null. */
    String entry, parameters;
    int number;
    Array dimensions, extra;
    boolean flag;
    private boolean shapesOnly;
    private Outcome recorded = Outcome.RETURNED;
    private String recordedError = "";

    Call(String name) { this.name = name; }

    void iArgs(String list) { iArgs = Array.parse(Type.INT64, list); }
    void tArgs(String list) { tArgs = Array.parse(Type.FLOAT64, list); }
    void bArgs(String list) { bArgs = Array.parse(Type.BOOL, list); }
    void dArgs(String list) { dArgs = Array.parse(Type.INT64, list); }

    /** The function of NativeOps, and what it takes, in the words that LegacyEntry knows. */
    void entry(String function, String words) {
        entry = function;
        parameters = words;
    }

    void number(int opNum) { number = opNum; }
    void dimensions(Type type, String list) { dimensions = Array.vector(type, list); }
    void extra(Type type, String list) { extra = Array.vector(type, list); }
    void flag(boolean value) { flag = value; }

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
        Libnd4j library = new Libnd4j();
        List<Array> arrays = new ArrayList<>();
        Stream.of(inputs, earlierOutputs).forEach(arrays::addAll);
        Stream.of(dimensions, extra).filter(Objects::nonNull).forEach(arrays::add);
        Array.place(Stream.concat(arrays.stream(), outputs.stream()).collect(Collectors.toList()));
        arrays.forEach(Array::write);
        if (outputs.isEmpty()) outputs.addAll(earlierOutputs);
        if (entry == null) return runCustom(library);

        LegacyEntry legacy = new LegacyEntry(library, this);
        announce();
        return judge(legacy.execute());
    }

    private boolean runCustom(Libnd4j library) throws ReflectiveOperationException {
        CustomOpDescriptor op = Nd4j.getExecutioner().getCustomOperations().get(name);
        if (op == null) return verdict(false, "this release has no op " + name);
        CustomEntry custom = new CustomEntry(library, this, op);
        announce();
        List<String> shapes = new ArrayList<>();
        String error = shapesOnly ? custom.calculateShapes(shapes) : custom.execute();
        if (error != null && recorded == Outcome.RETURNED && custom.calculateShapes(shapes) == null)
            for (int i = 0; i < Math.min(shapes.size(), outputs.size()); i++) {
                String shape = Arrays.toString(outputs.get(i).shape);
                if (!shape.equals(shapes.get(i)))
                    return verdict(false, "output " + i + " had the shape " + shape + ", and now has "
                            + shapes.get(i));
            }
        return judge(error);
    }

    private void announce() {
        System.out.println(Launcher.RUNNING + name + " on ND4J " + Libnd4j.release());
    }

    private boolean judge(String error) {
        if (error != null) return ended(Outcome.FAILED, error);
        return recorded == Outcome.RETURNED ? compare() : ended(Outcome.RETURNED, "");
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
