import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;

/** The logistic map doubles any error at each step, so the rounding of two releases' draws ends in pure drift. */
public class Chaos {
    public static void main(String[] args) {
        Nd4j.getRandom().setSeed(3);
        INDArray x = Nd4j.randn(DataType.FLOAT, 64).muli(0.05).addi(0.3);
        for (int step = 0; step < 60; step++) {
            x = x.mul(x.rsub(1)).mul(3.99);
            Nd4j.exec(DynamicCustomOp.builder("cumsum").addInputs(x).addIntegerArguments(0, 0).build());
        }
        System.out.println(x.sumNumber());
    }
}
