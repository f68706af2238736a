import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;

/** While one thread is stuck in an op, another's op crashes on a worker, once a line is read. */
public class CrashBesideHang {
    public static void main(String[] args) throws Exception {
        Nd4j.ones(2).addi(1);
        new Thread(() -> PoissonLargeRate.main(args), "stuck").start();
        System.in.read();
        int[] picks = new int[4096];
        picks[picks.length - 1] = 2_000_000_000;
        INDArray table = Nd4j.ones(DataType.FLOAT, 8, 64), rows = Nd4j.zeros(DataType.FLOAT, picks.length, 64);
        Nd4j.exec(DynamicCustomOp.builder("gather").addInputs(table, Nd4j.createFromArray(picks)) // crashes
                .addOutputs(rows).addIntegerArguments(0).build());
    }
}
