import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Adds 1 to 64 KiB of zeros 1,000 times, so that op n leaves n + 1. Then it runs the main class named, or waits. */
public class LateTrouble {
    public static void main(String[] args) throws Exception {
        INDArray array = Nd4j.create(DataType.FLOAT, 16384);
        for (int i = 0; i < 1000; i++) array.addi(1);
        if (args.length > 0) Class.forName(args[0]).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
        else System.in.read();
    }
}
