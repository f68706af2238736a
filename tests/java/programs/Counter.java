import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Runs twelve ops. Round r, from 0 to 3, adds 1 to 1,000 floats that hold r, negates them into
 * another array, and sums that.
 */
public class Counter {
    public static void main(String[] args) {
        INDArray array = Nd4j.create(new float[1000]);
        for (int round = 0; round < 4; round++) Library.round(array);
    }

    /** Stands for code between the user's and ND4J's. */
    static class Library {
        static void round(INDArray array) {
            array.addi(1).neg().sumNumber();
        }
    }
}
