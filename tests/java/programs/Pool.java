import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;

/**
 * Runs tasks of two kinds on the threads of pools. Each argument is one thread's tasks, in order,
 * as in "0,3 2,1,4". A task with an x, such as 3x, scales by another number in its second round, and
 * one with an n starts from data that differ in their last bits. Prints each task's result.
 */
public class Pool {
    static double train(int task, float scale, float nudge) {
        INDArray state = Nd4j.ones(DataType.FLOAT, 4, 4), data = data(task, nudge);
        for (int round = 0; round < 3; round++) {
            state = Transforms.tanh(state.mmul(data));
            state.muli(round == 1 ? scale : 0.5f); // scale
        }
        return state.sumNumber().doubleValue();
    }

    static double score(int task, float nudge) {
        return data(task, nudge).sub(1).norm2Number().doubleValue();
    }

    static INDArray data(int task, float nudge) {
        float[] numbers = new float[16];
        for (int i = 0; i < numbers.length; i++) numbers[i] = (float) Math.sin(17 * task + i * i) * nudge;
        return Nd4j.create(numbers, 4, 4);
    }

    public static void main(String[] args) throws Exception {
        List<Future<String>> results = new ArrayList<>();
        for (String tasks : args) {
            ExecutorService pool = Executors.newFixedThreadPool(1);
            for (String name : tasks.split(",")) {
                int task = Integer.parseInt(name.replaceAll("[xn]", ""));
                float scale = name.contains("x") ? 2 : 0.5f, nudge = name.contains("n") ? 1.0000002f : 1;
                results.add(pool.submit(() -> task + " " + (task % 3 == 2 ? score(task, nudge) : train(task, scale, nudge))));
            }
            pool.shutdown();
        }
        for (Future<String> result : results) System.out.println(result.get());
    }
}
