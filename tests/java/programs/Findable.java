import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Arrays that check_find.py works out too. No two kinds have the same length. */
public class Findable {
    static INDArray wave(double phase, long... shape) {
        float[] values = new float[(int) java.util.Arrays.stream(shape).reduce(1, (a, b) -> a * b)];
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) Math.sin(i * i * phase);
        }
        return Nd4j.createFromArray(values).reshape(shape);
    }

    public static void main(String[] args) {
        wave(1, 2, 3, 4, 5).mul(2);
        wave(2, 2, 3 * 4 * 7).mul(2);
        wave(3, 3, 3, 3).mul(2);
        wave(4, 1, 2, 3, 1, 4, 2, 3).mul(2);
        wave(5, 40).gt(0);
        Nd4j.scalar(1.25).mul(3);
        Nd4j.createFromArray(1, -2, 3, 100, 5, 6).reshape(2, 3).mul(1);
        Nd4j.createFromArray((1L << 60) + 1, 2, 3).dup();
        Nd4j.createFromArray(1, Float.NaN, 3, Float.POSITIVE_INFINITY, 5).mul(2);
        wave(6, 50).castTo(DataType.DOUBLE).mul(1e200);
        INDArray masked = wave(7, 64);
        for (int i = 0; i < 64; i += 2) {
            masked.putScalar(i, -1e9);
        }
        masked.mul(2);
        for (int i = 0; i < 3000; i++) {
            wave(10 + i, 100).mul(2);
        }
    }
}
