package witness;

import static org.nd4j.linalg.indexing.NDArrayIndex.all;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;
import static witness.Awkward.counting;
import static witness.Awkward.op;

import java.util.Arrays;
import java.util.Collections;
import java.util.Random;
import java.util.concurrent.Callable;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.PointerPointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.buffer.DataTypeEx;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.impl.scatter.ScatterUpdate.UpdateOp;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.nativeblas.NativeOps;
import org.nd4j.nativeblas.NativeOpsHolder;

/** Does the native work that is neither a legacy nor a custom op. Usage: OtherWork FILE [wait] */
public class OtherWork {
    public static void main(String[] args) throws Exception {
        Sight.open(args);
        sort();
        pullRows();
        tear();
        shuffle();
        averageAndAccumulate();
        scatterUpdate();
        convertTypes();
        inspectArray();
        byNameOnly();
        wrappers();
        Blas.run();
        // Last, since M1.1 keeps the error and throws it again from the next call.
        shapeCalculation();
        Sight.close();
    }

    private static Sight at(String name) {
        return Sight.function(name, name);
    }

    private static Callable<Object> doing(Runnable action) {
        return () -> {
            action.run();
            return null;
        };
    }

    private static INDArray jumbled(long... shape) {
        return counting(shape).muli(7).fmodi(11);
    }

    static void sort() {
        for (boolean ascending : new boolean[] {true, false}) {
            INDArray whole = jumbled(9).castTo(ascending ? DataType.FLOAT : DataType.LONG), cube = jumbled(2, 3, 4);
            at("sort").arg("descending", !ascending).reads(whole).writes(whole).exec(() -> Nd4j.sort(whole, ascending));
            int axis = ascending ? 1 : 2;
            at("sortTad").arg("descending", !ascending).arg("dimensions", axis).reads(cube).writes(cube)
                    .exec(() -> Nd4j.sort(cube, axis, ascending));
        }
    }

    private static void pullRows() {
        for (INDArray from : new INDArray[] {counting(5, 3), counting(7, 6).get(interval(1, 6), interval(2, 5))}) {
            INDArray to = Nd4j.create(DataType.FLOAT, 4, 3);
            at("pullRows").arg("indexes", 4, 0, 4, 2).reads(from).writes(to)
                    .exec(() -> Nd4j.pullRows(from, to, 1, new int[] {4, 0, 4, 2}));
        }
    }

    private static void tear() {
        INDArray cube = counting(3, 2, 4);
        INDArray[] parts = new INDArray[3];
        Sight sight = at("tear").reads(cube);
        for (int i : new int[] {0, 1, 2}) sight.writes(() -> Values.describe(parts[i]));
        sight.exec(doing(() -> System.arraycopy(Nd4j.tear(cube, 1, 2), 0, parts, 0, parts.length)));
    }

    private static void shuffle() {
        INDArray vector = counting(9), features = counting(8, 3), labels = counting(8, 2).negi();
        at("shuffle").reads(vector).writes(vector).exec(doing(() -> Nd4j.shuffle(vector, new Random(1), 0)));
        at("shuffle").reads(features, labels).writes(features, labels).exec(doing(() -> Nd4j.shuffle(
                Arrays.asList(features, labels), new Random(2), Collections.singletonList(new int[] {1}))));
    }

    private static INDArray[] terms() {
        return new INDArray[] {counting(2, 3), jumbled(2, 3), counting(2, 3).muli(-4)};
    }

    private static void averageAndAccumulate() {
        INDArray[] first = terms(), second = terms(), third = terms();
        INDArray mean = Nd4j.create(DataType.FLOAT, 2, 3), sum = counting(2, 3).muli(100);
        at("average").arg("propagate", true).reads(first).writes(mean).writes(first)
                .exec(() -> Nd4j.factory().average(mean, first));
        at("average").arg("propagate", true).reads(second).writes(() -> Values.missing("absent")).writes(second)
                .exec(() -> Nd4j.factory().average(null, second));
        at("accumulate").reads(third).reads(sum).writes(sum).exec(() -> Nd4j.factory().accumulate(sum, third));
    }

    private static void scatterUpdate() {
        INDArray x = counting(5, 3), rows = counting(2, 3).muli(100), columns = counting(5, 2).negi();
        INDArray rowIndexes = Nd4j.createFromArray(3, 1), columnIndexes = Nd4j.createFromArray(2L, 0L);
        scatter(UpdateOp.ADD, x, rowIndexes, rows, 1);
        scatter(UpdateOp.ASSIGN, x, columnIndexes, columns, 0);
    }

    private static void scatter(UpdateOp operation, INDArray x, INDArray indexes, INDArray y, int axis) {
        long first = indexes.getLong(0), second = indexes.getLong(1);
        INDArray[] picked = {x.tensorAlongDimension(first, axis), x.tensorAlongDimension(second, axis)};
        at("scatterUpdate").arg("operation", operation.ordinal()).arg("indexes", first, second)
                .reads(picked).reads(y.tensorAlongDimension(0, axis), y.tensorAlongDimension(1, axis)).writes(picked)
                .exec(doing(() -> Nd4j.getExecutioner().scatterUpdate(operation, x, indexes, y, new int[] {axis})));
    }

    private static void convertTypes() {
        INDArray floats = counting(5).divi(3), doubles = Nd4j.create(DataType.DOUBLE, 5);
        convert(DataTypeEx.FLOAT, floats, DataTypeEx.DOUBLE, doubles);
        convert(DataTypeEx.DOUBLE, doubles, DataTypeEx.FLOAT16, Nd4j.create(DataType.HALF, 5));
    }

    private static void convert(DataTypeEx from, INDArray x, DataTypeEx to, INDArray z) {
        at("convertTypes").arg("from", from.ordinal()).arg("to", to.ordinal()).reads(x).writes(z)
                .exec(doing(() -> Nd4j.factory().convertDataEx(from, x.data(), to, z.data())));
    }

    private static void byNameOnly() {
        INDArray x = counting(6);
        LongPointer shape = (LongPointer) x.shapeInfoDataBuffer().addressPointer();
        NativeOps ops = NativeOpsHolder.getInstance().getDeviceNativeOps();
        opaque("estimateThreshold").exec(() -> ops.estimateThreshold(null, x.data().addressPointer(), shape, 6, 2.5f));

        // On a CPU these return at once, whatever they are given.
        PointerPointer<?> none = null;
        IntPointer noInts = null;
        opaque("executeStoredGraph").exec(() -> ops.executeStoredGraph(none, 1, none, none, noInts, 0));
        opaque("execAggregate").exec(doing(() -> ops.execAggregate(none, 0, none, 0, none, 0, noInts, 0, none, 0, null, 0, 0)));
        opaque("execAggregateBatch").exec(doing(() -> ops.execAggregateBatch(none, 0, 0, 0, 0, 0, 0, 0, 0, null, 0)));
    }

    private static Sight opaque(String name) {
        return Sight.function("by name", name).reads(() -> Values.missing("opaque")).writes(() -> Values.missing("opaque"));
    }

    private static void inspectArray() {
        INDArray x = jumbled(2, 3);
        at("inspectArray").reads(x).exec(() -> Nd4j.getExecutioner().inspectArray(x));
    }

    /** Java asks libnd4j for the shapes of an op's outputs if it is given none. */
    private static void shapeCalculation() {
        INDArray wide = counting(2, 3), tall = counting(4, 5).get(all(), interval(1, 3));
        Sight.custom("fit shapes", "add").exec(op("add", wide, wide).build());
        CustomOp unfit = op("matmul", wide, tall).addIntegerArguments(0, 1).addFloatingPointArguments(1.5).build();
        new Sight("unfit shapes", "calculateOutputShapes2", "matmul").arg("i", 0, 1).arg("t", 1.5)
                .reads(wide, tall).throwsBecause("input shapes are inconsistent: xDim 3 != yDim 2")
                .exec(() -> Nd4j.exec(unfit));
    }

    private static void wrappers() {
        INDArray x = counting(4), y = jumbled(4);
        Sight.function("wrappers", "cblas_saxpy").arg("n", 4).reads(x, y).writes(y)
                .exec(doing(() -> Nd4j.getBlasWrapper().level1().axpy(4, 0.5, x, y)));

        // libnd4j hands a product of dense float matrices to BLAS.
        INDArray a = counting(40, 30), b = jumbled(30, 20), c = Nd4j.create(DataType.FLOAT, 40, 20);
        Sight.custom("inner BLAS", "matmul").exec(op("matmul", a, b).addOutputs(c).build());
    }
}
