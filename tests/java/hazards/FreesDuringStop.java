import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * For a breakpoint on the last broadcast, whose dimensions array is dead by then. Meanwhile another
 * thread collects, and leaves off-heap garbage at such a rate that it soon meets JavaCPP's limit.
 */
public class FreesDuringStop {
    static volatile boolean done;
    static volatile Throwable failure;

    static void litter() {
        try {
            for (; !done; Thread.sleep(20)) {
                new BytePointer(8L << 20);
                Nd4j.createFromArray(-7, -7);
                if (Pointer.totalBytes() > Pointer.maxBytes() * 3 / 4) System.out.println("near the limit");
                System.gc();
            }
        } catch (Throwable thrown) {
            failure = thrown;
        }
    }

    public static void main(String[] args) throws Exception {
        INDArray rows = Nd4j.create(4, 256), row = Nd4j.ones(256);
        for (int i = 0; i < 20000; i++) rows.addiRowVector(row);
        Thread other = new Thread(FreesDuringStop::litter);
        other.start();
        rows.addiRowVector(row); // stops here
        done = true;
        other.join();

        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        WeakReference<Object> weak = new WeakReference<>(new Object(), queue);
        System.gc();
        System.out.println("total " + rows.getFloat(3, 255) + ", failure " + failure + ", references "
                + (queue.remove(30000) == weak ? "processed" : "stuck"));
    }
}
