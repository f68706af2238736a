package core.two;

import org.nd4j.linalg.api.ndarray.INDArray;

public class Step {
    public static void run(INDArray array) {
        array.addi(5); // op 4
    }
}
