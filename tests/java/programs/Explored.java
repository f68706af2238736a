import java.util.Random;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;

/** A small known data flow, a loop on a thread with a hostile name, and arrays to print. */
public class Explored {
    static class Layer {
        static INDArray apply(INDArray input, INDArray weights) {
            return input.mmul(weights); // layer
        }
    }

    static void diamond() {
        INDArray data = Nd4j.createFromArray(new float[][] {{1, 2, 3}, {4, 5, 6}});
        INDArray top = data.add(1); // top
        INDArray left = top.mul(2); // left
        INDArray right = top.div(4); // right
        INDArray bottom = left.sub(right); // bottom
        for (int pass = 0; pass < 3; pass++) {
            Layer.apply(bottom, Nd4j.createFromArray(new float[3][4])); // loop
        }
        bottom.putScalar(0, 99);
        bottom.maxNumber(); // changed
    }

    static void columns() {
        INDArray table = Nd4j.createFromArray(new double[4][2]);
        table.getColumn(0).rsubi(1); // even
        table.getColumn(1).subi(2); // odd
        table.getColumn(0).minNumber(); // reads even
        table.norm2Number(); // reads both
    }

    /** Each becomes the input of a "neg". */
    static void printable() {
        Random random = new Random(1);
        long[][] shapes = {{}, {7}, {40}, {3, 5}, {2, 3, 4}, {1200}, {40, 30}, {7, 8, 3, 9}};
        for (long[] shape : shapes) {
            for (double scale : new double[] {1, 1e-5, 300, 1e9}) {
                for (DataType type : new DataType[] {DataType.FLOAT, DataType.DOUBLE, DataType.HALF, DataType.LONG}) {
                    double[] values = new double[(int) java.util.Arrays.stream(shape).reduce(1, (a, b) -> a * b)];
                    int kind = random.nextInt(3);
                    for (int i = 0; i < values.length; i++) {
                        double number = kind == 0 ? random.nextInt(40) / 8.0 - 2 : random.nextGaussian() + kind * 4 - 4;
                        values[i] = number * scale;
                    }
                    Transforms.neg(Nd4j.createFromArray(values).reshape(shape).castTo(type), false);
                }
            }
        }
        Transforms.neg(Nd4j.createFromArray(1.5f, Float.NaN, Float.NEGATIVE_INFINITY, -0f), false);
        Transforms.neg(Nd4j.createFromArray(1e-200, 1, Double.POSITIVE_INFINITY), false);
    }

    public static void main(String[] args) throws InterruptedException {
        diamond();
        columns();
        Thread other = new Thread(() -> {
            INDArray counts = Nd4j.createFromArray(1, 2, 3);
            for (int i = 0; i < 5000; i++) {
                counts.addi(1); // hostile
            }
            counts.gt(2);
        }, "a\033[31m\007\233b");
        other.start();
        other.join();
        printable();
    }
}
