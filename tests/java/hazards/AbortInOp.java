import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;

/** Dies in std::terminate: a prediction that is no class makes one of libnd4j's workers throw. */
public class AbortInOp {
    public static void main(String[] args) {
        int[] labels = new int[4096], predictions = new int[labels.length];
        predictions[predictions.length - 1] = 100;
        Nd4j.exec(DynamicCustomOp.builder("confusion_matrix") // aborts
                .addInputs(Nd4j.createFromArray(labels), Nd4j.createFromArray(predictions))
                .addOutputs(Nd4j.zeros(DataType.LONG, 4, 4)).addIntegerArguments(4).build());
        System.out.println("survived");
    }
}
