import java.util.Scanner;
import java.util.concurrent.atomic.AtomicLong;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Does the work that each line of standard input names, and counts its own ops.
 *
 * <pre>
 * NAME add WAVES THREADS FLOATS OPS   in each wave, new threads add 1 to their own zeros, OPS times
 * NAME add 1 THREADS FLOATS 0         the same until the next line, printing "NAME at OPS" meanwhile
 * NAME sum FLOATS                     one op sums zeros, of which the n-th millionth is n instead
 * </pre>
 *
 * Each ends with "NAME done ops N wrong N pause_ms N", where the pause is the longest op's time.
 */
public class Load {
    private static final int MILLION = 1_000_000;
    private static final AtomicLong ops = new AtomicLong(), wrong = new AtomicLong(), pause = new AtomicLong();
    private static volatile boolean endless;

    public static void main(String[] args) throws Exception {
        Nd4j.create(new float[1]);
        System.out.println("ready");
        for (Scanner in = new Scanner(System.in); in.hasNext(); ) {
            String name = in.next();
            if (in.next().equals("sum")) sum(in.nextInt());
            else waves(name, in);
            System.out.println(name + " done ops " + ops.getAndSet(0) + " wrong " + wrong.getAndSet(0)
                    + " pause_ms " + pause.getAndSet(0) / MILLION);
        }
    }

    private static void waves(String name, Scanner in) throws InterruptedException {
        int waves = in.nextInt(), width = in.nextInt(), floats = in.nextInt(), count = in.nextInt();
        endless = count == 0;
        for (int wave = 0; wave < waves; wave++) {
            Thread[] threads = new Thread[width];
            for (int i = 0; i < width; i++) (threads[i] = new Thread(() -> add(floats, count))).start();
            if (endless) reportUntilTold(name, in);
            for (Thread thread : threads) thread.join();
        }
    }

    private static void reportUntilTold(String name, Scanner in) throws InterruptedException {
        Thread listener = new Thread(() -> {
            if (in.hasNext()) in.next();
            endless = false;
        });
        for (listener.start(); listener.isAlive(); listener.join(50)) System.out.println(name + " at " + ops);
    }

    private static void add(int floats, int count) {
        INDArray array = Nd4j.create(new float[floats]);
        int done = 0;
        for (; endless || done < count; done++) {
            long start = System.nanoTime();
            array.addi(1);
            pause.accumulateAndGet(System.nanoTime() - start, Math::max);
            ops.incrementAndGet();
        }
        if (array.getFloat(0) != done || array.getFloat(floats - 1) != done) wrong.incrementAndGet();
    }

    private static void sum(int floats) {
        INDArray array = Nd4j.create(DataType.FLOAT, floats);
        long marks = floats / MILLION;
        for (long n = 1; n <= marks; n++) array.putScalar(n * MILLION - 1, n);
        long start = System.nanoTime();
        if (array.sumNumber().longValue() != marks * (marks + 1) / 2) wrong.incrementAndGet();
        pause.set(System.nanoTime() - start);
        ops.incrementAndGet();
        array.close();
    }
}
