package core.one;

import org.nd4j.linalg.api.ndarray.INDArray;

public class Step {
    public static void run(INDArray array) {
        array.addi(4); // op 3
    }
}
