import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.nativeblas.NativeOpsHolder;

/** Has libnd4j free a wild pointer, once the only thread that ran ops has ended. */
public class CrashOutsideOps {
    public static void main(String[] args) throws InterruptedException {
        Thread worker = new Thread(() -> Nd4j.ones(2).addi(1));
        worker.start();
        worker.join();
        Thread.sleep(100); // join() returns before the kernel's thread has ended
        NativeOpsHolder.getInstance().getDeviceNativeOps().freeHost(new Pointer() {{ address = 64; }});
        System.out.println("survived");
    }
}
