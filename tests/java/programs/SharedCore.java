import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Runs a long op while another thread spins, and prints the wall and CPU nanoseconds around it.
 * Confined to one core, the op's thread is switched out for about half of the time.
 */
public class SharedCore {
    private static volatile boolean done;

    public static void main(String[] args) {
        Nd4j.exec(determinant(4));
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        DynamicCustomOp op = determinant(250);
        new Thread(() -> { while (!done) continue; }).start();
        long wall = System.nanoTime(), cpu = clock.getCurrentThreadCpuTime();
        Nd4j.exec(op);
        cpu = clock.getCurrentThreadCpuTime() - cpu;
        wall = System.nanoTime() - wall;
        done = true;
        System.out.println(wall + " " + cpu);
    }

    private static DynamicCustomOp determinant(int size) {
        return DynamicCustomOp.builder("matrix_determinant").addInputs(Nd4j.rand(size, size)).build();
    }
}
