import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;

/** A short computation with one thing changed. Usage: Variants plain|element|argument|shape|failure */
public class Variants {
    public static void main(String[] args) {
        String variant = args[0];
        INDArray array = Nd4j.create(new double[] {1, 2, 3, 4, 5, 6}, new long[] {2, 3}, 'c').muli(10);
        if (variant.equals("element")) array.putScalar(1, 1, 77);
        array.addi(1); // reads the element

        DynamicCustomOp clip = DynamicCustomOp.builder("clipbyvalue").addInputs(array)
                .addFloatingPointArguments(0.0, variant.equals("argument") ? 35.5 : 45.5).build();
        INDArray clipped = Nd4j.exec(clip)[0]; // takes the argument

        if (variant.equals("shape")) clipped = clipped.reshape(3, 2);
        clipped.negi(); // sees the shape

        double[] matrix = {2, 0, 0, variant.equals("failure") ? 0 : 4};
        DynamicCustomOp invert = DynamicCustomOp.builder("matrix_inverse")
                .addInputs(Nd4j.create(matrix, new long[] {2, 2}, 'c')).build();
        try {
            Nd4j.exec(invert); // may fail
        } catch (RuntimeException singular) {
            System.out.println("singular");
        }
    }
}
