import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import org.nd4j.linalg.ops.transforms.Transforms;

/**
 * Usage: Crowd SEED TASKS [CHANGED]. Three threads take that many tasks from one queue, in an order
 * shuffled by the seed: first in a ThreadPoolExecutor, then in a ForkJoinPool, and then in loops of
 * their own. The last of those gives the task CHANGED another argument.
 */
public class Crowd {
    static final int THREADS = 3;

    static void work(int task, double floor) {
        switch (task % 4) {
            case 0:
                Pool.train(task, 0.5f, 1);
                break;
            case 1:
                Pool.score(task, 1);
                break;
            case 2:
                Pool.data(task, 1).negi(); // one op
                break;
            default:
                Transforms.max(Pool.data(task, 1), floor, false); // floor
        }
    }

    static class Worker extends Thread {
        Queue<Integer> tasks;
        int changed;

        @Override
        public void run() {
            for (Integer task; (task = tasks.poll()) != null; ) work(task + 2_000_000, task == changed ? 0.5 : 0);
        }
    }

    static void runIn(ExecutorService pool, List<Integer> tasks, int first) throws InterruptedException {
        for (int task : tasks) pool.execute(() -> work(first + task, 0));
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.HOURS);
    }

    public static void main(String[] args) throws Exception {
        Pool.score(0, 1);
        List<Integer> tasks = new ArrayList<>();
        for (int task = 0; task < Integer.parseInt(args[1]); task++) tasks.add(task);
        Collections.shuffle(tasks, new Random(Long.parseLong(args[0])));
        runIn(Executors.newFixedThreadPool(THREADS), tasks, 0);
        runIn(new ForkJoinPool(THREADS), tasks, 1_000_000);
        Queue<Integer> queue = new ConcurrentLinkedQueue<>(tasks);
        for (int i = 0; i < THREADS; i++) {
            Worker worker = new Worker();
            worker.tasks = queue;
            worker.changed = args.length > 2 ? Integer.parseInt(args[2]) : -1;
            worker.start();
        }
    }
}
