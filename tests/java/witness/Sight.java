package witness;

import com.google.gson.Gson;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.ScalarOp;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Runs one op, and writes down what Java saw of it as a line of JSON with the fields of
 * oplog-export. Every op that the log shows under a method `exec` of this class has such a line.
 */
final class Sight {
    private static final Gson GSON = new Gson();
    private static PrintWriter out;

    private final Map<String, Object> fields = new LinkedHashMap<>();
    private final Map<String, Object> args = new LinkedHashMap<>();
    private final List<Object> inputs = new ArrayList<>();
    private final List<Supplier<Object>> written = new ArrayList<>();
    private INDArray lastInput;
    private boolean mustThrow;

    /** Takes a program's arguments, FILE [wait]. With `wait`, lets a recorder attach first. */
    static void open(String[] arguments) throws IOException {
        out = new PrintWriter(arguments[0], "UTF-8");
        if (arguments.length > 1) {
            Nd4j.ones(2).addi(1);
            System.out.println("ready");
            System.in.read();
        }
    }

    static void close() {
        out.close();
    }

    Sight(String topic, String entry, String name) {
        fields.put("topic", topic);
        fields.put("entry", entry);
        fields.put("op", name);
        fields.put("status", "ok");
        fields.put("thread", Thread.currentThread().getName());
        fields.put("args", args);
        fields.put("inputs", inputs);
    }

    static Sight custom(String topic, String name) {
        return new Sight(topic, "execCustomOp2", name);
    }

    /** An op that goes by the name of its C function. */
    static Sight function(String topic, String name) {
        return new Sight(topic, name, name);
    }

    Sight arg(String name, Object... values) {
        args.put(name, values);
        return this;
    }

    /** The stack is deeper than oplog follows. */
    Sight cut() {
        fields.put("cut", true);
        return this;
    }

    /** The op reads this array too, as its last input. */
    Sight alsoReads(INDArray array) {
        lastInput = array;
        return this;
    }

    Sight reads(INDArray... arrays) {
        for (INDArray array : arrays) see(array);
        return this;
    }

    Sight writes(INDArray... arrays) {
        for (INDArray array : arrays) writes(() -> Values.describe(array));
        return this;
    }

    /** Takes an array's description, in the form that Values gives. */
    Sight reads(Supplier<Object> array) {
        inputs.add(array.get());
        return this;
    }

    Sight writes(Supplier<Object> array) {
        written.add(array);
        return this;
    }

    /** The op fails, though Java gets no exception. */
    Sight fails() {
        fields.put("status", "failed");
        return this;
    }

    /** The op fails with an exception, and libnd4j gives this reason. */
    Sight throwsBecause(String reason) {
        mustThrow = true;
        fields.put("error", reason);
        return fails();
    }

    /** Runs a call that makes one op, with the arrays given to `reads` and `writes`. */
    void exec(Callable<?> call) {
        print(new Throwable(), attempt(call));
    }

    /** Returns no results: it only has to run on the line that takes the stack. */
    private INDArray[] attempt(Callable<?> call) {
        try {
            call.call();
            if (mustThrow) throw new AssertionError(fields.get("op") + " did not throw");
            fields.put("outputs", written.stream().map(Supplier::get).collect(Collectors.toList()));
        } catch (Exception thrown) {
            if (!mustThrow) throw new AssertionError(thrown);
        }
        return null;
    }

    private static Throwable causeOf(Throwable thrown) {
        return thrown.getCause() == null ? thrown : causeOf(thrown.getCause());
    }

    void exec(Op op) {
        see(op.x());
        see(op instanceof ScalarOp ? ((ScalarOp) op).scalar() : op.y());
        print(new Throwable(), Nd4j.getExecutioner().exec(op));
    }

    void exec(CustomOp op) {
        for (INDArray input : op.inputArguments()) see(input);
        see(lastInput);
        args.put("i", op.iArgs());
        args.put("t", op.tArgs());
        args.put("b", op.bArgs());
        Throwable here = null;
        try {
            print(here = new Throwable(), resultsOf(op, Nd4j.exec(op)));
        } catch (RuntimeException thrown) {
            fields.put("status", "failed");
            // An exception that ND4J's Java makes after the call is on another line than the op.
            Throwable cause = causeOf(thrown);
            print(cause.getStackTrace()[0].isNativeMethod() ? cause : here, (INDArray[]) null);
        }
    }

    /** An op with the in-place flag has no outputs of its own, and leaves its result in its inputs. */
    private static INDArray[] resultsOf(CustomOp op, INDArray[] outputs) {
        if (!op.isInplaceCall()) return outputs;
        List<INDArray> results = new ArrayList<>();
        for (INDArray input : op.inputArguments()) results.add(input);
        return results.toArray(new INDArray[0]);
    }

    private void see(INDArray input) {
        if (input != null) inputs.add(Values.describe(input));
    }

    private void print(Throwable here, INDArray... results) {
        if (results != null) {
            List<Object> outputs = new ArrayList<>();
            for (INDArray result : results) outputs.add(Values.describe(result));
            fields.put("outputs", outputs);
        }
        List<Object> stack = new ArrayList<>();
        for (StackTraceElement at : here.getStackTrace())
            stack.add(new Object[] {at.getClassName(), at.getMethodName(), at.getFileName(), at.getLineNumber()});
        fields.put("stack", stack);
        out.println(GSON.toJson(fields));
    }
}
