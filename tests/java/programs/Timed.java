import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;

/** Prints the nanoseconds that Java sees each op take: one that is all copying, and one all work. */
public class Timed {
    public static void main(String[] args) {
        INDArray large = Nd4j.zeros(DataType.FLOAT, 1 << 25), square = Nd4j.zeros(DataType.FLOAT, 768, 768);
        INDArray index = Nd4j.createFromArray(7), update = Nd4j.createFromArray(1f), product = square.ulike();
        for (int round = 0; round < 5; round++) {
            time(DynamicCustomOp.builder("scatter_add").addInputs(large, index, update).addOutputs(large)
                    .callInplace(true).build());
            time(DynamicCustomOp.builder("matmul").addInputs(square, square).addOutputs(product).build());
        }
    }

    private static void time(DynamicCustomOp op) {
        long start = System.nanoTime();
        Nd4j.exec(op);
        long elapsed = System.nanoTime() - start;
        System.out.println("took " + op.opName() + " " + elapsed);
    }
}
