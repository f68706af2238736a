import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;

/** An array as libnd4j sees it: a shapeInfo, and memory that other arrays may view too. */
final class Array {
    private static final long EMPTY_FLAG = 0x8;
    /** Vectorised loops may add in another order at another alignment. */
    private static final int ALIGNMENT = 64;
    /** Zeros on both sides, so that an op that strays a little does the same in every run. */
    private static final int MARGIN = 4096;

    final Type type;
    final long[] shape;
    private final long[] strides;
    private final char order;
    int length;
    long address;
    /** In row-major order, little-endian; null if unknown. Strings are offsets and then bytes. */
    ByteBuffer recorded;
    double rounding;
    Pointer data;
    LongPointer shapeInfo;

    Array(Type type, String shape, String strides, char order) {
        this.type = type;
        this.shape = parse(Type.INT64, shape);
        this.strides = parse(Type.INT64, strides);
        this.order = order;
        length = Math.toIntExact(Arrays.stream(this.shape).reduce(1, Math::multiplyExact));
    }

    static long[] parse(Type type, String list) {
        return Arrays.stream(list.split("[\\[\\], ]+")).filter(word -> !word.isEmpty())
                .mapToLong(type::parse).toArray();
    }

    static Array vector(Type type, String list) {
        return new Array(type, "[" + parse(type, list).length + "]", "[1]", 'c').values(list);
    }

    /** Where its first element was. Arrays that overlapped then will overlap now. */
    Array at(long recordedAddress) {
        address = recordedAddress;
        return this;
    }

    Array empty() {
        length = 0;
        return this;
    }

    /** The L2 distance from the recorded values that rounding explains. */
    Array rounding(double distance) {
        rounding = distance;
        return this;
    }

    Array values(String list) {
        long[] bits = parse(type, list);
        if (bits.length != length) throw new IllegalArgumentException(length + " values are needed");
        recorded = allocate(length * type.size);
        for (int i = 0; i < length; i++) type.put(recorded, i * type.size, bits[i]);
        return this;
    }

    Array strings(String... texts) {
        byte[] bytes = String.join("", texts).getBytes(StandardCharsets.UTF_8);
        recorded = allocate(offsetBytes() + bytes.length).putLong(0);
        long end = 0;
        for (String text : texts) recorded.putLong(end += text.getBytes(StandardCharsets.UTF_8).length);
        recorded.put(bytes);
        return this;
    }

    Array base64(String[] lines) {
        byte[][] parts = Arrays.stream(lines).map(Base64.getDecoder()::decode).toArray(byte[][]::new);
        recorded = allocate(Arrays.stream(parts).mapToInt(part -> part.length).sum());
        for (byte[] part : parts) recorded.put(part);
        return this;
    }

    /** Gives zeroed memory and a shapeInfo to each array. */
    static void place(List<Array> arrays) {
        List<Array> rest = new ArrayList<>(arrays);
        for (Array array : rest) array.shapeInfo = array.describe();
        rest.removeIf(array -> array.length == 0);
        rest.sort(Comparator.comparingLong(array -> array.address + array.low()));
        while (!rest.isEmpty()) {
            Array first = rest.get(0);
            long begin = first.address + first.low() & -ALIGNMENT, end = first.address + first.high();
            int count = 1;
            for (; count < rest.size() && first.address != 0; count++) {
                Array next = rest.get(count);
                if (next.address + next.low() >= end) break;
                end = Math.max(end, next.address + next.high());
            }
            Pointer block = Pointer.calloc(end - begin + ALIGNMENT + 2 * MARGIN, 1);
            if (block == null) throw new OutOfMemoryError(end - begin + " bytes");
            long origin = block.address() + MARGIN + (-block.address() & ALIGNMENT - 1) - begin;
            for (Array array : rest.subList(0, count)) array.data = new Raw(origin + array.address);
            rest.subList(0, count).clear();
        }
    }

    /** Puts the recorded values in its memory. */
    void write() {
        if (recorded == null || length == 0) return;
        if (type == Type.UTF8) view(0, high()).put(recorded.array());
        else copy(recorded, true);
    }

    /** What its memory holds, in the form of the recorded values. */
    ByteBuffer read() {
        ByteBuffer values = allocate(recorded.capacity());
        if (type != Type.UTF8) {
            copy(values, false);
            return values;
        }
        long text = view(0, offsetBytes()).getLong(length * Long.BYTES);
        int size = offsetBytes() + (int) Math.max(0, Math.min(text, high() + MARGIN - offsetBytes()));
        return allocate(size).put(view(0, size));
    }

    int offsetBytes() {
        return (length + 1) * Long.BYTES;
    }

    /** From its first element to the end of its last, in bytes. */
    long high() {
        if (type == Type.UTF8) return recorded == null ? offsetBytes() : recorded.capacity();
        return reach(1) + type.size;
    }

    private long low() {
        return type == Type.UTF8 ? 0 : reach(-1);
    }

    private long reach(int sign) {
        long elements = 0;
        for (int axis = 0; axis < shape.length; axis++)
            if (Long.signum(strides[axis]) == sign)
                elements = Math.addExact(elements, Math.multiplyExact(strides[axis], shape[axis] - 1));
        return Math.multiplyExact(elements, (long) type.size);
    }

    private void copy(ByteBuffer values, boolean toMemory) {
        ByteBuffer memory = view(low(), high());
        long[] index = new long[shape.length];
        long at = -low();
        for (int i = 0; i < length; i++) {
            if (toMemory) type.put(memory, (int) at, type.get(values, i * type.size));
            else type.put(values, i * type.size, type.get(memory, (int) at));
            for (int axis = shape.length - 1; axis >= 0; axis--) {
                at += strides[axis] * type.size;
                if (++index[axis] < shape[axis]) break;
                at -= strides[axis] * type.size * shape[axis];
                index[axis] = 0;
            }
        }
    }

    private ByteBuffer view(long from, long to) {
        if (to - from > Integer.MAX_VALUE) throw new IllegalStateException("a view spans over 2 GiB");
        return new Raw(data.address() + from).capacity(to - from).asByteBuffer()
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    private LongPointer describe() {
        int rank = shape.length;
        long[] words = new long[2 * rank + 4];
        words[0] = rank;
        System.arraycopy(shape, 0, words, 1, rank);
        System.arraycopy(strides, 0, words, 1 + rank, rank);
        words[2 * rank + 1] = type.flags | (length == 0 ? EMPTY_FLAG : 0);
        words[2 * rank + 2] = elementWiseStride();
        words[2 * rank + 3] = order;
        return new LongPointer(words);
    }

    /** The one step that leads through all elements in the array's order, or 0 if there is none. */
    private long elementWiseStride() {
        long step = 1, passed = 1;
        for (int i = 0; i < shape.length; i++) {
            int axis = order == 'f' ? i : shape.length - 1 - i;
            if (shape[axis] <= 1) continue;
            if (passed == 1) step = strides[axis];
            if (step <= 0 || strides[axis] != step * passed) return 0;
            passed *= shape[axis];
        }
        return step;
    }

    private static ByteBuffer allocate(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** A pointer whose position is 0, and so means the same to Java and to libnd4j. */
    private static final class Raw extends BytePointer {
        Raw(long value) { address = value; }
    }
}
