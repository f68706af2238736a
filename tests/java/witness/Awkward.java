package witness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.nd4j.linalg.indexing.NDArrayIndex.all;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;
import static org.nd4j.linalg.indexing.NDArrayIndex.point;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.DynamicCustomOp.DynamicCustomOpsBuilder;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarAdd;
import org.nd4j.linalg.api.ops.impl.transforms.any.Assign;
import org.nd4j.linalg.factory.Nd4j;

/** Runs ops on awkward arrays and from awkward stacks. Usage: Awkward FILE [wait] */
public class Awkward {
    public static void main(String[] args) throws Exception {
        Sight.open(args);
        types();
        strings();
        views();
        scalarsAndEmpties();
        inPlace();
        arguments();
        Entries.run();
        stacks();
        addOne("large", countingInDoubles(550, 1000));
        addOne("large", countingInDoubles(300, 1000).get(all(), interval(1, 2, 1000)).transpose());
        Sight.close();
    }

    /** An array of 1, 2, 3 and so on. */
    static INDArray counting(long... shape) {
        int length = 1;
        for (long size : shape) length *= size;
        float[] values = new float[length];
        for (int i = 0; i < length; i++) values[i] = i + 1;
        return Nd4j.create(values, shape, 'c');
    }

    /** The same, with half as many elements to write out for its bytes. */
    private static INDArray countingInDoubles(long rows, long columns) {
        double[] values = new double[(int) (rows * columns)];
        for (int i = 0; i < values.length; i++) values[i] = i + 1;
        return Nd4j.create(values, new long[] {rows, columns}, DataType.DOUBLE);
    }

    static DynamicCustomOpsBuilder op(String name, INDArray... inputs) {
        return DynamicCustomOp.builder(name).addInputs(inputs);
    }

    private static void addOne(String topic, INDArray array) {
        new Sight(topic, "execScalar", "add_scalar").exec(new ScalarAdd(array, 1));
    }

    /** Legacy and custom ops are handed their arrays in different structures, so try one of each. */
    private static void copyBothWays(String topic, INDArray from, INDArray to) {
        new Sight(topic, "execTransformAny", "old_assign").exec(new Assign(from, to));
        Sight.custom(topic, "identity").exec(op("identity", from).addOutputs(to).build());
    }

    private static void types() {
        for (DataType type : new DataType[] {DataType.BYTE, DataType.SHORT, DataType.INT, DataType.LONG,
                DataType.UBYTE, DataType.UINT16, DataType.UINT32, DataType.UINT64}) {
            long top = 1L << 8 * type.width() - 1;
            fromBits(type, 0, 1, -1, top, top - 1, top + 1, (1L << 53) + 1);
        }
        fromBits(DataType.BOOL, 1, 0, 0, 1, 1);
        floats(DataType.HALF, 10);
        floats(DataType.BFLOAT16, 7);
        floats(DataType.FLOAT, 23);
        floats(DataType.DOUBLE, 52);
    }

    private static void floats(DataType type, int fractionBits) {
        long sign = 1L << 8 * type.width() - 1, leastNormal = 1L << fractionBits;
        long infinity = sign - leastNormal, nan = infinity | leastNormal >> 1, largest = infinity - 1;
        long longFraction = 0x3fd5555555555555L >> 64 - 8 * type.width();
        fromBits(type, 0, sign, 1, leastNormal - 1, leastNormal, largest, sign | largest, infinity,
                sign | infinity, nan, longFraction);
    }

    private static void fromBits(DataType type, long... patterns) {
        INDArray array = Nd4j.create(type, patterns.length);
        ByteBuffer memory = array.data().pointer().asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        for (long bits : patterns)
            for (int i = 0; i < type.width(); i++) memory.put((byte) (bits >> 8 * i));
        copyBothWays("types", array, Nd4j.create(type, patterns.length));
    }

    private static void strings() {
        // ND4J stores the low byte of each char, and reads the bytes back in the locale's encoding.
        String encoded = new String("größe 数 😀".getBytes(UTF_8), ISO_8859_1);
        INDArray texts = Nd4j.create("plain", "", "say \"hi\" \\ \n\t\0", encoded);
        Sight.custom("strings", "size").exec(op("size", texts).addOutputs(Nd4j.scalar(0L)).build());
        Sight.custom("strings", "size").exec(op("size", Nd4j.scalar("one")).addOutputs(Nd4j.scalar(0L)).build());
        // beta6 has no op that writes strings.
        if (!Nd4j.getExecutioner().getCustomOperations().containsKey("compat_string_split")) return;
        Sight.custom("strings", "compat_string_split")
                .exec(op("compat_string_split", Nd4j.create("one two", "three"), Nd4j.scalar(" ")).build());
    }

    private static void views() {
        INDArray[] views = {
            counting(4, 5).getRow(2),
            counting(6, 7).get(interval(1, 4), interval(2, 6)),
            counting(3, 4).transpose(),
            counting(2, 3, 4).permute(2, 0, 1),
            counting(3, 4).dup('f'),
            counting(5, 6, 2).dup('f').get(interval(1, 4), interval(2, 5), all()),
            counting(20).get(interval(1, 3, 20)),
            counting(9, 10).get(interval(1, 2, 9), interval(0, 3, 10)),
            counting(300, 5000).getColumn(4321),
            counting(40, 5000).get(all(), interval(17, 20)),
            counting(3, 4, 5, 6).get(all(), interval(1, 3), interval(0, 2, 5), interval(2, 5)),
            counting(2, 3, 4, 3, 2, 5).get(all(), point(1), interval(1, 4), all(), all(), interval(1, 2, 5))
                    .permute(3, 0, 4, 2, 1),
            counting(4, 1, 3, 1).permute(1, 2, 3, 0),
            counting(7, 9).castTo(DataType.BYTE).get(interval(1, 2, 7), interval(3, 8)),
            counting(7, 9).castTo(DataType.DOUBLE).get(interval(1, 2, 7), interval(3, 8)),
        };
        for (INDArray view : views) {
            copyBothWays("views", view, Nd4j.create(view.dataType(), view.shape()));
            INDArray other = view.mul(-1);
            Sight.custom("views", "add").exec(op("add", other.mul(2), view).addOutputs(view).build());
            addOne("views", view);
        }
    }

    private static void scalarsAndEmpties() {
        copyBothWays("scalars", Nd4j.scalar(2.5), Nd4j.scalar(0.0));
        copyBothWays("scalars", counting(3, 4).get(point(2), point(1)), Nd4j.scalar(0f));
        for (INDArray empty : new INDArray[] {Nd4j.empty(DataType.FLOAT), Nd4j.create(DataType.INT, 2, 0, 3)})
            Sight.custom("empty", "size").exec(op("size", empty).addOutputs(Nd4j.scalar(7L)).build());
        Sight.custom("empty", "concat")
                .exec(op("concat", Nd4j.create(DataType.FLOAT, 0, 3), counting(2, 3)).addIntegerArguments(0).build());
        Sight.custom("empty", "add").exec(op("add", Nd4j.create(DataType.FLOAT, 0, 3), counting(1, 3)).build());
    }

    private static void inPlace() {
        INDArray array = counting(2, 3);
        addOne("in-place", array);
        Sight.custom("in-place", "multiply").exec(op("multiply", array, array).addOutputs(array).build());
        Sight.custom("in-place", "clipbyvalue")
                .exec(op("clipbyvalue", array).addFloatingPointArguments(5.0, 30.0).callInplace(true).build());
    }

    private static void arguments() {
        INDArray product = counting(2, 2);
        Sight.custom("matmul", "matmul").exec(op("matmul", counting(2, 3), counting(3, 2)).addOutputs(product)
                .addIntegerArguments(0, 0, 0).addFloatingPointArguments(0.1, 0.0).build());
        Sight.custom("matmul", "matmul").alsoReads(product).exec(op("matmul", counting(3, 2), counting(3, 2))
                .addOutputs(product).addIntegerArguments(1, 0, 0).addFloatingPointArguments(1.0, 0.5).build());

        Sight.custom("arguments", "reduce_variance").exec(op("reduce_variance", counting(2, 3, 4))
                .addIntegerArguments(0, -1).addBooleanArguments(true, false).build());
        Sight.custom("arguments", "split").exec(op("split", counting(6, 2)).addIntegerArguments(3, 0).build());
        Sight.custom("arguments", "mergeadd").exec(op("mergeadd",
                IntStream.range(0, 40).mapToObj(i -> counting(3).addi(i)).toArray(INDArray[]::new)).build());
    }

    private static void stacks() throws Exception {
        INDArray array = counting(2);
        Thread second = new Thread(() -> addOne("thread", array), "second");
        second.start();
        second.join();

        IntStream.range(0, 2).boxed().forEach(i -> addOne("lambdas", array));
        Awkward.class.getDeclaredMethod("addOne", String.class, INDArray.class).invoke(null, "lambdas", array);

        descend(300, () -> addOne("deep", array));
        descend(1500, () -> new Sight("cut", "execScalar", "add_scalar").cut().exec(new ScalarAdd(array, 1)));

        // On M2.1 the exception is made inside the native method, so Java knows every frame of this op.
        Sight.custom("thrown", "triu_bp").exec(op("triu_bp", counting(3, 3), counting(4, 4))
                .addOutputs(Nd4j.create(3, 3)).build());
    }

    /** Recurses from two lines, so that a frame out of place shows. */
    private static void descend(int depth, Runnable op) {
        if (depth == 0) op.run();
        else if (depth % 3 == 0) descend(depth - 1, op);
        else descend(depth - 1, op);
    }
}
