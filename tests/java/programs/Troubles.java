import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.NDArrayIndex;
import org.nd4j.linalg.ops.transforms.Transforms;

/** Every line that deserves a warning ends in a comment with its kind and op. No other does. */
public class Troubles {
    static void nonfinite() {
        INDArray tops = Nd4j.createFromArray(new float[][] {{1, 2, 3}, {4, 0, 6}});
        INDArray bottoms = Nd4j.createFromArray(new float[][] {{1, 2, 3}, {4, 0, 3}});
        INDArray ratios = tops.div(bottoms); // nonfinite divide
        ratios.add(1).getRow(1).mul(2).sumNumber();
        ratios.getColumn(1).dup().mul(5);
        ratios.transpose().mmul(tops);
        ratios.putScalar(0, 77).mul(6);

        for (int pass = 1; pass <= 3; pass++) {
            INDArray large = Nd4j.createFromArray(pass, 1000.0);
            Transforms.exp(large, true).sub(large); // nonfinite exp
        }

        INDArray opposed = Nd4j.createFromArray(Double.POSITIVE_INFINITY, 1, Double.NEGATIVE_INFINITY);
        opposed.add(1); // nonfinite add_scalar
        opposed.sumNumber(); // nonfinite reduce_sum

        INDArray given = Nd4j.createFromArray(new double[][] {{7, 8}, {Double.NaN, 9}});
        given.mul(3); // nonfinite mul_scalar
        given.getRow(1).add(4);

        INDArray batch = Nd4j.createFromArray(new float[][] {{1, 2}, {3, Float.NaN}});
        batch.getRow(1).rsub(1); // nonfinite rsub_scalar
        batch.add(2);

        tops.divColumnVector(Nd4j.createFromArray(2f, 0f)); // nonfinite div_scalar
        ratios.putScalar(0, Float.NaN).maxNumber(); // nonfinite reduce_max

        INDArray changed = Nd4j.ones(DataType.FLOAT, 5).muli(2);
        changed.putScalar(3, Float.NEGATIVE_INFINITY);
        changed.sumNumber(); // nonfinite reduce_sum
    }

    /** Memory that holds NaN, but only ever serves as an output. */
    static void unwritten() {
        float nan = Float.NaN;
        INDArray ones = Nd4j.ones(DataType.FLOAT, 2, 2);
        ones.add(ones, Nd4j.createFromArray(new float[][] {{nan, nan}, {nan, 1}}));
        Nd4j.createFromArray(nan, nan, 2).assign(5);
        Nd4j.randn(Nd4j.createFromArray(nan, 3, nan, nan));
        ones.mmuli(ones, Nd4j.createFromArray(new float[][] {{nan, 4}, {nan, nan}}).transpose());
    }

    static void exec(String name, INDArray output, long[] iArgs, INDArray... inputs) {
        DynamicCustomOp op = DynamicCustomOp.builder(name).addInputs(inputs).addOutputs(output).build();
        op.addIArgument(iArgs);
        // Unless it is asked to check its indexes, gather may crash on a stray one.
        if (name.equals("gather")) op.addBArgument(true);
        try {
            Nd4j.exec(op);
        } catch (RuntimeException refused) {
            System.out.println(name + " failed");
        }
    }

    /** The tables are the middles of larger arrays, so that a stray index harms nothing. */
    static void bounds() {
        INDArray table = Nd4j.ones(DataType.FLOAT, 30, 4).get(NDArrayIndex.interval(10, 15), NDArrayIndex.all());
        INDArray two = Nd4j.zeros(DataType.FLOAT, 2, 4), pair = Nd4j.zeros(DataType.FLOAT, 2);
        long[] none = {}, rows = {0};
        exec("gather", two, rows, table, Nd4j.createFromArray(0, 4));
        exec("gather", two, rows, table, Nd4j.createFromArray(1, 5)); // bounds gather
        exec("gather", Nd4j.zeros(DataType.FLOAT, 5, 2), new long[] {-1}, table, Nd4j.createFromArray(3, 0));
        exec("gather", Nd4j.zeros(DataType.FLOAT, 5, 2), new long[] {1}, table, Nd4j.createFromArray(4, 0)); // bounds gather
        exec("gather_nd", pair, none, table, Nd4j.createFromArray(new int[][] {{4, 3}, {0, 0}}));
        exec("gather_nd", pair, none, table, Nd4j.createFromArray(new int[][] {{4, 3}, {1, 4}})); // bounds gather_nd
        exec("scatter_add", table, none, table, Nd4j.createFromArray(4, 0), two);
        exec("scatter_add", table, none, table, Nd4j.createFromArray(2, -1), two); // bounds scatter_add
    }

    /** Each op with its last good index, and then with the next. */
    static void otherIndexes() {
        INDArray table = Nd4j.ones(DataType.FLOAT, 30, 4).get(NDArrayIndex.interval(10, 15), NDArrayIndex.all());
        INDArray two = Nd4j.zeros(DataType.FLOAT, 2, 4), shape = Nd4j.createFromArray(5L, 4L);
        INDArray good = Nd4j.createFromArray(4, 0), bad = Nd4j.createFromArray(5, 0);
        long[] none = {}, rows = {0};
        exec("gather", two, new long[] {0, 4, 0}, table);
        exec("gather", two, new long[] {0, 5, 0}, table); // bounds gather
        exec("gather", two, none, table, good, Nd4j.scalar(0));
        exec("gather", Nd4j.zeros(DataType.FLOAT, 5, 2), none, table, good, Nd4j.scalar(1)); // bounds gather
        exec("embedding_lookup", two, rows, table, good);
        // It has no check of its own, so an output of the wrong shape stops it before it can crash.
        exec("embedding_lookup", table, rows, table, bad); // bounds embedding_lookup
        exec("scatter_nd_add", table, none, table, good.reshape(2, 1), two);
        exec("scatter_nd_add", table, none, table, bad.reshape(2, 1), two); // bounds scatter_nd_add
        exec("scatter_nd", table, none, good.reshape(2, 1), two, shape);
        exec("scatter_nd", table, none, bad.reshape(2, 1), two, shape); // bounds scatter_nd
        exec("scatter_update", table, new long[] {0, 1, 1, 2, 4, 0}, table, two);
        Nd4j.pullRows(table, 1, 4, 0);
        Nd4j.pullRows(table, 0, 3, 0);
    }

    public static void main(String[] args) {
        nonfinite();
        unwritten();
        bounds();
        otherIndexes();
        INDArray wide = Nd4j.ones(DataType.FLOAT, 2, 3);
        exec("matmul", Nd4j.zeros(DataType.FLOAT, 2, 3), new long[0], wide, wide); // failure matmul
    }
}
