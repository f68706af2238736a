import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.indexer.FloatIndexer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;

/** The run in each format's kept log. Its ops put a row in every table, and the last crashes. */
public class Specimen {
    public static void main(String[] args) {
        Nd4j.createFromArray(1f, 2f, 3f).addi(10);
        INDArray square = Nd4j.createFromArray(new double[][] {{1, 2}, {3, 4}});
        square.mmul(square.transpose());
        Nd4j.createFromArray(0f, 1f).divi(0);
        int[] counting = new int[20000];
        for (int i = 0; i < counting.length; i++) counting[i] = i;
        Nd4j.createFromArray(counting).maxNumber();
        try {
            Nd4j.exec(DynamicCustomOp.builder("add").addInputs(square, Nd4j.createFromArray(1.0, 2.0, 3.0))
                    .addOutputs(square).build());
        } catch (RuntimeException unfit) {
            System.out.println("add failed");
        }
        Pointer memory = Pointer.malloc(1L << 30);
        FloatPointer floats = new FloatPointer(memory).capacity(16);
        INDArray gone = Nd4j.create(Nd4j.createBuffer(floats, DataType.FLOAT, 16, FloatIndexer.create(floats)), 4, 4);
        Pointer.free(memory);
        gone.addi(1);
    }
}
