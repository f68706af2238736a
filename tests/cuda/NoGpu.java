import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.PointerPointer;
import org.nd4j.linalg.jcublas.bindings.Nd4jCuda;
import org.nd4j.nativeblas.NativeOps;
import org.nd4j.nativeblas.OpaqueContext;

/**
 * Calls into libnd4jcuda.so directly, since ND4J does not start without a GPU. Usage: NoGpu [wait]
 */
public class NoGpu {
    private static final long ADD = -5176033361941572836L;
    private static final int FLOAT32 = 0x2000;

    public static void main(String[] args) throws Exception {
        NativeOps ops = new Nd4jCuda();
        System.out.println("devices " + ops.getAvailableDevices());
        if (args.length > 0) System.in.read();

        ops.execAggregateBatch(null, 0, 0, 0, 0, 0, 0, 0, 0, null, 0);

        OpaqueContext context = ops.createGraphContext(1);
        ops.setGraphContextIArguments(context, new LongPointer(3L, 4L), 2);
        attempt(() -> ops.execCustomOp2(null, ADD, context));

        LongPointer shape = new LongPointer(2, 2, 3, 3, 1, FLOAT32, 1, 'c');
        PointerPointer<?> noStreams = new PointerPointer<>(8).zero();
        attempt(() -> ops.inspectArray(noStreams, new FloatPointer(6), shape, null, null, null));
        Runtime.getRuntime().halt(0);
    }

    /** With no GPU an op fails, and libnd4j may then deadlock on its way to report that. */
    private static void attempt(Runnable op) throws InterruptedException {
        Thread thread = new Thread(op);
        thread.start();
        thread.join(5000);
    }
}
