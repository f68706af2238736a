package witness;

import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarAdd;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Runs an op through the interpreter, C1 and then C2, which inlines `middle` and `inner` into
 * `outer`. The lines vary with the step, so one compiled frame stands for several stacks.
 * Usage: HotLoop FILE [wait]
 */
public class HotLoop {
    private static final int STEPS = 20_000;

    public static void main(String[] args) throws Exception {
        Sight.open(args);
        INDArray counter = Nd4j.zeros(1);
        for (int step = 0; step < STEPS; step++)
            outer(step, new Sight("hot", "execScalar", "add_scalar"), new ScalarAdd(counter, 1));
        Sight.close();
    }

    private static void outer(int step, Sight sight, ScalarAdd op) {
        if (step % 2 == 0) middle(step, sight, op);
        else middle(step, sight, op);
    }

    private static void middle(int step, Sight sight, ScalarAdd op) {
        if (step % 3 == 0) inner(sight, op);
        else inner(sight, op);
    }

    private static void inner(Sight sight, ScalarAdd op) {
        sight.exec(op);
    }
}
