import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.convolution.Convolution;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Two threads, named FLOAT and DOUBLE, each run im2col 20 times at once, on their own type, and
 * large enough for libnd4j to call in its workers. Usage: Twins [wait]
 */
public class Twins {
    static void unfold(DataType type, int times) {
        INDArray image = Nd4j.ones(type, 8, 2, 32, 32), columns = Nd4j.create(type, 8, 2, 3, 3, 30, 30);
        for (int i = 0; i < times; i++) Convolution.im2col(image, 3, 3, 1, 1, 0, 0, false, columns); // unfold
        System.out.println(type + " sum " + columns.sumNumber().longValue());
    }

    public static void main(String[] args) throws Exception {
        Nd4j.create(new float[1]);
        java.util.concurrent.CyclicBarrier start = new java.util.concurrent.CyclicBarrier(3);
        for (DataType type : new DataType[] {DataType.FLOAT, DataType.DOUBLE}) {
            new Thread(() -> {
                try {
                    // The workers then exist before anything attaches.
                    if (args.length > 0) unfold(type, 1);
                    start.await();
                } catch (Exception failure) {
                    throw new IllegalStateException(failure);
                }
                unfold(type, 20);
            }, type.name()).start();
        }
        if (args.length > 0) System.in.read();
        start.await();
    }
}
