import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.random.impl.GaussianDistribution;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;

/** One op that is at fault, among sound ones whose results do move with the layout or the precision. */
public class Suspects {
    static INDArray[] run(String name, int[] integers, INDArray... inputs) {
        return Nd4j.exec(DynamicCustomOp.builder(name).addInputs(inputs).addIntegerArguments(integers).build());
    }

    public static void main(String[] args) {
        Nd4j.getRandom().setSeed(1);
        INDArray column = Nd4j.zeros(DataType.FLOAT, 6, 2).getColumn(0);
        Nd4j.getExecutioner().exec(new GaussianDistribution(column, 0, 1));
        INDArray sparse = Nd4j.createFromArray(0, 3), pair = Nd4j.createFromArray(1f, 2f);
        run("dynamic_stitch", new int[0], sparse, pair); // unwritten
        run("unsorted_segment_max", new int[] {4}, pair, sparse);

        INDArray ties = Nd4j.createFromArray(new float[][] {{0, 7, 1}, {7, 2, 7}}).transpose();
        ties.argMax();
        run("ismax", new int[0], ties);
        ties.castTo(DataType.INT).transpose().dup('f').argMax();
        run("svd", new int[] {1, 1, 16}, Nd4j.ones(DataType.FLOAT, 4, 4));

        INDArray hilbert = Nd4j.zeros(DataType.FLOAT, 5, 5);
        for (int i = 0; i < 25; i++) hilbert.putScalar(i / 5, i % 5, 1000.0 / (i / 5 + i % 5 + 1));
        run("matrix_inverse", new int[0], hilbert);
        run("matrix_determinant", new int[0], hilbert);

        INDArray noise = Nd4j.randn(DataType.FLOAT, 40, 50);
        noise.sub(noise.meanNumber()).transpose().sum();
        Transforms.exp(noise.mul(100));
        Transforms.sin(noise.mul(1e5));
        noise.castTo(DataType.HALF).transpose().mean(0);
    }
}
