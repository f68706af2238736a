import java.util.Arrays;
import java.util.Random;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.impl.broadcast.BroadcastCopyOp;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.CopyOp;
import org.nd4j.linalg.api.ops.impl.transforms.same.Negative;
import org.nd4j.linalg.factory.Nd4j;

/** Ops with an input that lends only its shape. The argument seeds what those inputs hold. */
public class ShapeOnly {
    /** No Java class sends this op. */
    static final int LEGACY_ONES = 2;
    static final Random DATA = new Random(1);
    static Random garbage;

    static INDArray drawn(Random random, long... shape) {
        float[] values = new float[(int) Arrays.stream(shape).reduce(1, (a, b) -> a * b)];
        for (int i = 0; i < values.length; i++) values[i] = random.nextFloat();
        return Nd4j.create(values, shape, 'c');
    }

    static INDArray read(long... shape) {
        return drawn(DATA, shape);
    }

    static INDArray unread(long... shape) {
        return drawn(garbage, shape);
    }

    static void run(String name, int[] integers, INDArray... inputs) {
        DynamicCustomOp op = DynamicCustomOp.builder(name).addInputs(inputs).addIntegerArguments(integers).build();
        for (INDArray result : Nd4j.exec(op)) System.out.println(name + Arrays.toString(result.data().asFloat()));
    }

    public static void main(String[] args) {
        garbage = new Random(Long.parseLong(args[0]));
        int[] none = {};
        run("reshapeas", none, read(2, 3), unread(3, 2));
        for (String name : "zeros_as ones_as shape_of shapes_of size rank".split(" ")) run(name, none, unread(2, 3));
        for (String name : "add_bp subtract_bp reversesubtract_bp biasadd_bp".split(" "))
            run(name, none, unread(2, 3), unread(3), read(2, 3));
        for (String name : "reduce_sum_bp reduce_mean_bp".split(" ")) run(name, new int[] {1}, unread(2, 3), read(2));
        run("identity_bp", none, unread(2, 3), read(2, 3));
        run("tile_bp", new int[] {2, 1}, unread(2, 3), read(4, 3));
        run("slice_bp", new int[] {0, 1, 2, 2}, unread(2, 3), read(2, 2));
        run("upsampling2d_bp", new int[] {1}, unread(1, 1, 2, 2), read(1, 1, 4, 4));
        run("avgpool2d_bp", new int[] {2, 2, 2, 2, 0, 0, 1, 1, 0, 0, 0}, unread(1, 1, 4, 4), read(1, 1, 2, 2));
        run("size_at", new int[] {1}, unread(2, 3));
        run("fill_as", new int[] {7}, unread(2, 3));
        run("strided_slice_bp", new int[] {0, 0, 0, 0, 0, 0, 1, 2, 3, 1, 1}, unread(2, 3), read(2, 2));
        for (String name : "mergeadd_bp mergeavg_bp".split(" ")) run(name, none, unread(2, 3), unread(2, 3), read(2, 3));
        run("assign", none, unread(2, 3), read(3));
        unread(2, 3).assign(0.5);
        Nd4j.exec(new Negative(unread(2, 3)) {
            @Override
            public int opNum() {
                return LEGACY_ONES;
            }
        });
        Nd4j.exec(new CopyOp(unread(2, 3), read(2, 3), Nd4j.create(2, 3)));
        Nd4j.exec(new BroadcastCopyOp(unread(2, 3), read(3), Nd4j.create(2, 3), 1));
    }
}
