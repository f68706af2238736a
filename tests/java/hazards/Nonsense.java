import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Scanner;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.nativeblas.NativeOps;
import org.nd4j.nativeblas.NativeOpsHolder;
import org.nd4j.nativeblas.OpaqueContext;

/**
 * Plants nonsense where the recorder looks and the JVM does not, as the words on standard input
 * say, and prints "done" and the count of words after each.
 */
public class Nonsense {
    private static final long FLOAT32 = 0x2000, INT8 = 0x8000, UTF8 = 0x100000;
    private static final long UNMAPPED = 0x1000, KERNEL = 0xffffffff81000000L, MIB = 1 << 20, GIB = 1 << 30;
    private static final int OPERANDS = 65536, ARGUMENT_NUMBERS = 1 << 24, THREADS = 16;

    private static final List<Object> KEPT = new ArrayList<>();
    private static final List<long[]> OVERWRITTEN = new ArrayList<>();
    private static NativeOps ops;
    private static Pointer sevens;

    public static void main(String[] args) throws Exception {
        Nd4j.ones(1).addi(1);
        ops = NativeOpsHolder.getInstance().getDeviceNativeOps();
        sevens = new FloatPointer(7f, 7f, 7f, 7f);
        int count = 0;
        for (Scanner in = new Scanner(System.in); in.hasNext(); System.out.println("done " + ++count + "."))
            obey(in.next().split(":"));
    }

    private static void obey(String[] word) throws Exception {
        switch (word[0]) {
            case "op": show(sevens, shape(FLOAT32, 2, 1)); break;
            case "pointers": pointers(); break;
            case "shapes": shapes(); break;
            case "repeats": repeats(); break;
            case "operands": operands(OPERANDS); operands(OPERANDS + 1); break;
            case "argument": argument(ARGUMENT_NUMBERS + 1); break;
            case "announce": onThreads(map(word[1], 8 * MIB, 4 * MIB), 16 * GIB); break;
            case "zeros": onThreads(Pointer.calloc(Long.parseLong(word[1]), MIB), Long.parseLong(word[1]) * MIB); break;
            case "map": map(word[1], GIB, GIB); break;
            case "set": overwrite(Loader.addressof(word[1]).address(), Long.parseLong(word[2])); break;
            case "shift": shift(word[1], Long.parseLong(word[2])); break;
            case "scramble": scramble(new Random(Long.parseLong(word[1]))); break;
            case "mend": mend(); break;
            default: throw new IllegalArgumentException(word[0]);
        }
    }

    private static LongPointer at(long where) {
        return new LongPointer() {{ address = where; }};
    }

    /** A shapeInfo, from its sizes and then its strides. */
    private static LongPointer shape(long flags, long... dimensions) {
        int rank = dimensions.length / 2;
        long[] words = new long[2 * rank + 4];
        words[0] = rank;
        System.arraycopy(dimensions, 0, words, 1, 2 * rank);
        words[2 * rank + 1] = flags;
        words[2 * rank + 3] = 'c';
        return new LongPointer(words);
    }

    private static LongPointer ofRank(int rank) {
        long[] ones = new long[2 * rank];
        Arrays.fill(ones, 1);
        return shape(FLOAT32, ones);
    }

    /** Told that the length is 0, libnd4j looks at neither the array nor its shape. */
    private static void show(Pointer data, LongPointer shape) {
        ops.accumulate(null, null, ofRank(0), null, null, data, shape, null, null, 0, 0);
    }

    private static void pointers() {
        for (long wild : new long[] {UNMAPPED, KERNEL, -1}) {
            show(at(wild), ofRank(1));
            show(sevens, at(wild));
        }
        show(null, ofRank(1));
    }

    private static void shapes() {
        show(sevens, ofRank(32));
        show(sevens, ofRank(33));
        show(sevens, ofRank(1).put(0, -1));
        show(sevens, shape(0, 1, 1));
        show(sevens, shape(FLOAT32, -2, 1));
        show(sevens, shape(FLOAT32, 1L << 40, 1L << 40, 1, 1));
        show(sevens, shape(FLOAT32, 2, 1L << 60));
        show(sevens, shape(FLOAT32, 2, Long.MIN_VALUE));
        show(sevens, shape(FLOAT32, 2, (1L << 62) + 1));
        show(new LongPointer(0, 9, 1, 0), shape(UTF8, 2, 1));
        show(sevens, shape(FLOAT32, 4 * GIB + 1, 1));
        show(new LongPointer(0, 1L << 50), shape(UTF8, 1, 1));
    }

    private static void repeats() {
        show(sevens, shape(FLOAT32, 1000, 0));
        show(sevens, shape(FLOAT32, 4 * GIB, 0));
        show(Pointer.calloc(1, MIB), shape(INT8, 1 << 17, 1 << 17, 1, 1));
    }

    private static void operands(int count) {
        PointerPointer<Pointer> all = new PointerPointer<>(count);
        for (int i = 0; i < count; i++) all.put(i, sevens);
        ops.accumulate(null, all, ofRank(0), null, null, sevens, ofRank(0), null, null, count, 0);
    }

    private static void argument(int count) {
        OpaqueContext context = ops.createGraphContext(1);
        ops.setGraphContextIArguments(context, new LongPointer(Pointer.calloc(count, 8)), count);
        ops.execCustomOp2(null, DynamicCustomOp.builder("noop").build().opHash(), context);
        ops.lastErrorCode();
        ops.deleteGraphContext(context);
    }

    private static void onThreads(Pointer data, long bytes) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) threads.add(new Thread(() -> show(data, shape(INT8, bytes, 1))));
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
    }

    /** What is mapped past the end of the file cannot be read. */
    private static Pointer map(String path, long mapped, long fileBytes) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path, "rw")) {
            ByteBuffer buffer = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, mapped);
            file.setLength(fileBytes);
            KEPT.add(buffer);
            return new BytePointer(buffer);
        }
    }

    private static void overwrite(long address, long value) {
        OVERWRITTEN.add(0, new long[] {address, at(address).get()});
        at(address).put(value);
    }

    private static void mend() {
        for (long[] word : OVERWRITTEN) at(word[0]).put(word[1]);
        OVERWRITTEN.clear();
    }

    private static long variable(String name) {
        return new LongPointer(Loader.addressof("gHotSpotVMStruct" + name)).get();
    }

    private static List<Long> rows() {
        List<Long> rows = new ArrayList<>();
        for (long row = variable("s"); at(row + variable("EntryTypeNameOffset")).get() != 0; row += variable("EntryArrayStride"))
            rows.add(row);
        return rows;
    }

    /** Makes HotSpot's tables give a wrong offset for the fields of that name. */
    private static void shift(String field, long bytes) {
        for (long row : rows()) {
            long offset = row + variable("EntryOffsetOffset");
            if (new BytePointer(at(at(row + variable("EntryFieldNameOffset")).get())).getString().equals(field))
                overwrite(offset, at(offset).get() + bytes);
        }
    }

    private static void scramble(Random random) {
        for (long row : rows())
            if (random.nextInt(20) == 0)
                overwrite(row + variable("EntryOffsetOffset"), random.nextInt(4) == 0 ? random.nextLong() : random.nextInt(32) * 4);
    }
}
