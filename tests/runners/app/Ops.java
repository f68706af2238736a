package app;

import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.nd4j.linalg.factory.Nd4j;

/** Runs ops whose results are serial numbers, and prints the test that each should have. */
final class Ops {
    static final String NONE = "-";
    private static final AtomicInteger SERIAL = new AtomicInteger();
    private static final CyclicBarrier PAIR = new CyclicBarrier(2);
    /** One thread that outlives every test. */
    private static final ExecutorService POOL = Executors.newSingleThreadExecutor(task -> {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        return thread;
    });

    /** The test is as in "app.Class.method 0". */
    static void expect(String test) {
        int serial = SERIAL.incrementAndGet();
        Nd4j.createFromArray(0.0, 0.0).addi(serial);
        System.out.println("op " + serial + " " + test);
    }

    static void onWorker(String test) throws Exception {
        POOL.submit(() -> expect(test)).get();
    }

    /** A collection moves the framework's objects, and the run is still the same. */
    static void aroundCollection(String test) throws Exception {
        expect(test);
        onWorker(test);
        System.gc();
        onWorker(test);
        expect(test);
    }

    /** Some of these ops end while a collection runs. */
    static void duringCollections(String test) throws Exception {
        Thread collector = new Thread(() -> {
            for (int i = 0; i < 12; i++) {
                System.gc();
                LockSupport.parkNanos(500_000);
            }
        });
        collector.start();
        for (int i = 0; collector.isAlive(); i++) {
            if (i % 8 == 0) {
                onWorker(test);
            } else {
                expect(test);
            }
        }
    }

    static void deep(int depth, String test) {
        if (depth == 0) {
            expect(test);
        } else {
            deep(depth - 1, test);
        }
    }

    /** For two tests that run at once: a worker's op could be either's. */
    static void besideAnother(String test) throws Exception {
        PAIR.await(60, TimeUnit.SECONDS);
        expect(test);
        onWorker(NONE);
        System.gc();
        expect(test);
        PAIR.await(60, TimeUnit.SECONDS);
    }
}
