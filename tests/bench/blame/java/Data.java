import java.util.Random;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Seeded data, with the edits that every program has, and exact printing that runs no op. */
final class Data {
    private static final Random RANDOM = new Random(2718);

    static INDArray weights(double deviation, long... shape) {
        return Nd4j.create(floats(normal("weight", deviation, shape)), shape, 'c');
    }

    static INDArray targets(long... shape) {
        return Nd4j.create(floats(normal("target", 0.5, shape)), shape, 'c');
    }

    static INDArray features(long... shape) {
        return copied(Nd4j.create(floats(normal("feature", 1, shape)), shape, 'c'));
    }

    static INDArray doubleFeatures(long... shape) {
        return copied(Nd4j.createFromArray(normal("feature", 1, shape)).reshape(shape));
    }

    /** One-hot rows. The edit gives the last row the next class. */
    static INDArray labels(int rows, int classes) {
        float[] values = new float[rows * classes];
        for (int row = 0; row < rows; row++) {
            int shift = row == rows - 1 && Edit.once("label") ? 1 : 0;
            values[row * classes + (RANDOM.nextInt(classes) + shift) % classes] = 1;
        }
        return Nd4j.create(values, new long[] {rows, classes}, 'c');
    }

    static void print(String name, double value) {
        System.out.println("result " + name + " " + value);
    }

    static void print(String name, INDArray array) {
        StringBuilder line = new StringBuilder("result " + name);
        long[] index = new long[array.rank()];
        for (long i = 0; i < array.length(); i++) {
            line.append(' ').append(array.getDouble(index));
            for (int d = index.length - 1; d >= 0 && ++index[d] == array.size(d); d--) index[d] = 0;
        }
        System.out.println(line);
    }

    private static INDArray copied(INDArray array) {
        return Edit.on("dup") ? array.dup() : Edit.on("order") ? array.dup('f') : array;
    }

    /** The edit multiplies one element. */
    private static double[] normal(String edit, double deviation, long[] shape) {
        int length = 1;
        for (long size : shape) length *= size;
        double[] values = new double[length];
        for (int i = 0; i < length; i++) values[i] = deviation * RANDOM.nextGaussian();
        if (Edit.once(edit)) values[length / 3] *= Edit.number(edit, 1);
        return values;
    }

    private static float[] floats(double[] values) {
        float[] rounded = new float[values.length];
        for (int i = 0; i < values.length; i++) rounded[i] = (float) values[i];
        return rounded;
    }
}
