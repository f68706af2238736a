package lib;

import org.nd4j.linalg.api.ndarray.INDArray;

public class Library {
    public static void run(INDArray array) {
        array.addi(6); // op 5
    }
}
