import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Runs slow ops with a known result until its input ends, beside a thread that makes HotSpot fault
 * on purpose. Waits for a line first.
 */
public class Watched {
    static volatile Object maybe = "";
    static volatile boolean ended;

    static int hashOrZero() {
        try {
            return maybe.hashCode();
        } catch (NullPointerException none) {
            return 0;
        }
    }

    public static void main(String[] args) throws Exception {
        int size = 450, right = 0, wrong = 0;
        INDArray identity = Nd4j.eye(size).castTo(DataType.DOUBLE);
        identity.putScalar(0, 0, 3);
        System.out.println("idle");
        System.in.read();
        Thread faulter = new Thread(() -> {
            try {
                for (int pass = 0; System.in.available() == 0; pass++, Thread.sleep(5)) {
                    for (int i = 0; i < 20000; i++) hashOrZero();
                    maybe = pass % 20 == 19 ? null : "";
                }
            } catch (Exception failure) {
                failure.printStackTrace();
            }
            ended = true;
        });
        faulter.start();
        while (!ended) {
            INDArray result = Nd4j.exec(DynamicCustomOp.builder("matrix_determinant").addInputs(identity).build())[0]; // slow
            if (result.getDouble(0) == 3) right++; else wrong++;
        }
        System.out.println("right " + (right > 0) + " wrong " + wrong);
    }
}
