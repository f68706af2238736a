import java.util.ArrayDeque;
import java.util.Queue;
import java.util.stream.IntStream;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.memory.conf.WorkspaceConfiguration;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;

/** Sound code that looks like a stale array, a race and a leak. Run it with -XX:+UseSerialGC -Xms256m -Xmn8m. */
public class Lookalikes {
    static volatile Object garbage;

    static void aliasInWorkspace() {
        WorkspaceConfiguration roomy = WorkspaceConfiguration.builder().initialSize(1 << 20).build();
        try (MemoryWorkspace open = Nd4j.getWorkspaceManager().getAndActivateWorkspace(roomy, "open")) {
            INDArray owner = Nd4j.ones(DataType.FLOAT, 100);
            INDArray alias = Nd4j.create(Nd4j.createBuffer(owner.data().pointer(), 100, DataType.FLOAT), new long[] {100});
            System.out.println("sums " + alias.sumNumber() + " " + owner.sumNumber());
        }
    }

    static void ownRows() {
        INDArray table = Nd4j.zeros(DataType.FLOAT, 512, 1024), ones = Nd4j.ones(DataType.FLOAT, 256, 1024);
        IntStream.of(0, 256).parallel().forEach(first -> {
            INDArray rows = Nd4j.createFromArray(IntStream.range(first, first + 256).toArray());
            for (int i = 0; i < 20; i++)
                Nd4j.exec(DynamicCustomOp.builder("scatter_add").addInputs(table, rows, ones).addOutputs(table).callInplace(true).build());
        });
    }

    /** Each array grows old before it is dropped, so the young collections free none. */
    static void window() throws InterruptedException {
        Queue<INDArray> latest = new ArrayDeque<>();
        INDArray source = Nd4j.ones(DataType.FLOAT, 1 << 17);
        for (int i = 0; i < 40; i++) {
            latest.add(source.add(i));
            if (latest.size() > 8) latest.remove();
            for (int j = 0; j < 300; j++) garbage = new byte[1 << 16];
        }
        Thread.sleep(300);
    }

    public static void main(String[] args) throws InterruptedException {
        aliasInWorkspace();
        ownRows();
        window();
    }
}
