package witness;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.Pointer;

/**
 * A vector or matrix for BLAS, with NaN between its elements and after them. So the routine itself
 * vouches for the layout: it would spread a NaN by reading elsewhere, and erase one by writing there.
 */
final class Memory {
    private static final int CAPACITY = 256;
    private static final Random RANDOM = new Random(3);

    final Pointer pointer;
    private final int[] shape, strides;
    private final List<Integer> offsets = new ArrayList<>();

    /** The type is 's' or 'd', as in BLAS, or 'i'. With a negative stride the first element is last. */
    Memory(char type, int[] shape, int... strides) {
        this.shape = shape;
        this.strides = strides;
        pointer = type == 's' ? new FloatPointer(CAPACITY)
                : type == 'd' ? new DoublePointer(CAPACITY) : new IntPointer(CAPACITY);
        for (int offset = 0; offset < CAPACITY; offset++) put(offset, Double.NaN);
        int start = strides[0] < 0 ? (shape[0] - 1) * -strides[0] : 0;
        for (int row = 0; row < shape[0]; row++)
            if (shape.length == 1) offsets.add(start + row * strides[0]);
            else for (int column = 0; column < shape[1]; column++) offsets.add(row * strides[0] + column * strides[1]);
        for (int offset : offsets) put(offset, 1 + RANDOM.nextInt(64) / 64.0);
    }

    /** Sets an element, counted in row-major order. */
    Memory set(int index, double value) {
        put(offsets.get(index), value);
        return this;
    }

    double get(int row, int column) {
        return at(offsets.get(row * shape[1] + column));
    }

    private void put(int offset, double value) {
        if (pointer instanceof FloatPointer) ((FloatPointer) pointer).put(offset, (float) value);
        else if (pointer instanceof DoublePointer) ((DoublePointer) pointer).put(offset, value);
        else ((IntPointer) pointer).put(offset, (int) value);
    }

    private double at(int offset) {
        return pointer instanceof FloatPointer ? ((FloatPointer) pointer).get(offset) : ((DoublePointer) pointer).get(offset);
    }

    void checkLayout(String routine) {
        if (pointer instanceof IntPointer) return;
        BitSet elements = new BitSet();
        offsets.forEach(elements::set);
        for (int offset = 0; offset < CAPACITY; offset++)
            if (Double.isNaN(at(offset)) == elements.get(offset))
                throw new AssertionError(routine + " disagrees with the layout of " + Arrays.toString(shape));
    }

    Map<String, Object> describe() {
        List<Object> values = new ArrayList<>();
        for (int offset : offsets)
            values.add(pointer instanceof IntPointer ? ((IntPointer) pointer).get(offset) : Values.real(at(offset)));
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("dtype", pointer instanceof IntPointer ? "int32" : pointer instanceof FloatPointer ? "float32" : "float64");
        fields.put("shape", shape);
        fields.put("strides", strides);
        fields.put("length", values.size());
        fields.put("values", values);
        return fields;
    }
}
