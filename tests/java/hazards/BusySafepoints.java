import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Has libnd4j work out shapes while safepoints come one after another. JDK 8 begins each by
 * protecting a page that every JNI call writes to, so some of those calls take a harmless SIGSEGV.
 */
public class BusySafepoints {
    public static void main(String[] args) {
        INDArray ones = Nd4j.ones(4).addi(1);
        Thread stopper = new Thread(() -> {
            for (;;) Thread.getAllStackTraces();
        });
        stopper.setDaemon(true);
        stopper.start();
        DynamicCustomOp add = DynamicCustomOp.builder("add").addInputs(ones, ones).build();
        for (int i = Integer.parseInt(args[0]); i > 0; i--) Nd4j.getExecutioner().calculateOutputShape(add);
    }
}
