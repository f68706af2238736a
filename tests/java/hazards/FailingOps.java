import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Tanh;
import org.nd4j.linalg.factory.Nd4j;

/** Makes ops fail in ordinary ways. The output must be the same with and without a tracer. */
public class FailingOps {
    public static void main(String[] args) {
        INDArray wide = Nd4j.ones(2, 3), tall = Nd4j.ones(4, 5), whole = wide.castTo(DataType.INT32);
        attempt("matmul of unfit shapes", () -> custom("matmul", Nd4j.create(2, 5), wide, tall));
        attempt("add of unfit shapes", () -> custom("add", Nd4j.create(2, 3), wide, tall));
        attempt("softmax into integers", () -> custom("softmax", whole, wide));
        attempt("output of the wrong shape", () -> custom("add", Nd4j.create(7), wide, wide));
        attempt("missing input", () -> custom("matmul", Nd4j.create(2, 2), wide));
        attempt("singular matrix", () -> custom("matrix_inverse", Nd4j.create(3, 3), Nd4j.zeros(3, 3)));
        attempt("cholesky of a negative matrix", () -> custom("cholesky", Nd4j.create(3, 3), Nd4j.ones(3, 3).negi()));
        attempt("legacy op on integers", () -> Nd4j.getExecutioner().exec(new Tanh(whole, whole)));
        attempt("legacy op with an unknown number", () -> Nd4j.getExecutioner().exec(new Tanh(wide, wide) {
            @Override public int opNum() { return 999; }
        }));
        System.out.println("survived");
    }

    private static void custom(String name, INDArray output, INDArray... inputs) {
        Nd4j.exec(DynamicCustomOp.builder(name).addInputs(inputs).addOutputs(output).build());
    }

    private static void attempt(String what, Runnable op) {
        try {
            op.run();
            System.out.println(what + ": no exception");
        } catch (RuntimeException e) {
            System.out.println(what + ": " + e.getClass().getSimpleName());
        }
    }
}
