package app;

import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Runs one op on each line that is marked with its id, then prints a stack trace. */
public class Main {
    static class Inner {
        Inner(INDArray array) {
            array.addi(1); // op 0
        }
    }

    public static void main(String[] args) {
        INDArray array = Nd4j.create(new double[] {1, 2});
        new Inner(array);
        Runnable lambda = () -> {
            array.addi(2); // op 1
        };
        lambda.run();
        Secondary.run(array);
        core.one.Step.run(array);
        core.two.Step.run(array);
        lib.Library.run(array); // calls the library
        try {
            Secondary.fail(array); // wraps
        } catch (IllegalStateException wrapped) {
            wrapped.printStackTrace(System.out);
        }
    }
}

class Secondary {
    static void run(INDArray array) {
        array.addi(3); // op 2
    }

    static void fail(INDArray array) {
        try {
            array.reshape(7, 7); // fails
        } catch (RuntimeException cause) {
            throw new IllegalStateException("no good", cause); // throws
        }
    }
}
