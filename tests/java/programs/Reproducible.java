import java.nio.ByteOrder;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.DynamicCustomOp.DynamicCustomOpsBuilder;
import org.nd4j.linalg.factory.Nd4j;

/** Runs ops that a reproducer could get wrong, each under a name of its own, and then crashes. */
public class Reproducible {
    public static void main(String[] args) {
        RollAlongAxis.main(args);
        SpaceToDepthPermuted.main(args);
        ExponentialSamples.main(args);

        INDArray payloads = Nd4j.create(DataType.FLOAT, 3);
        payloads.data().pointer().asByteBuffer().order(ByteOrder.LITTLE_ENDIAN)
                .putInt(0x7fc12345).putInt(0xffc00001).putInt(0x80000000);
        run(op("identity", payloads));
        INDArray row = Nd4j.createFromArray(1f, 2f, 3f);
        run(op("square", Nd4j.create(row.data(), new long[] {2, 3}, new long[] {0, 1}, 0, 'c'))
                .addOutputs(Nd4j.create(DataType.FLOAT, 2, 3)));
        run(op("subtract", Nd4j.createFromArray(7f, 6f), Nd4j.createFromArray(4f, 2f)));
        run(op("unique", Nd4j.createFromArray(5, 5, 6)));
        run(op("random_poisson", Nd4j.createFromArray(4L), Nd4j.createFromArray(2f))
                .addOutputs(Nd4j.create(DataType.FLOAT, 4, 1)));
        run(op("ones_as", row).addOutputs(Nd4j.create(DataType.FLOAT, 3)));
        attempt(op("matrix_inverse", Nd4j.zeros(2, 2)).addOutputs(Nd4j.create(2, 2)));
        attempt(op("matmul", Nd4j.ones(2, 3), Nd4j.ones(4, 5)));
        GatherFarIndex.main(args);
    }

    private static DynamicCustomOpsBuilder op(String name, INDArray... inputs) {
        return DynamicCustomOp.builder(name).addInputs(inputs);
    }

    private static void run(DynamicCustomOpsBuilder op) {
        Nd4j.exec(op.build());
    }

    private static void attempt(DynamicCustomOpsBuilder op) {
        try {
            run(op);
        } catch (RuntimeException expected) {
            System.out.println("failed");
        }
    }
}
