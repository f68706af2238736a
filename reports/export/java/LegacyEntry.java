import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.nativeblas.OpaqueTadPack;

/**
 * Hands a legacy op or a sort its arrays and arguments, one by one. The call says in which order,
 * and the function's own parameters say in which form this release takes each.
 */
final class LegacyEntry {
    private final Libnd4j library;
    private final Call call;
    private final Class<?>[] types;
    private final List<Object> arguments = new ArrayList<>();

    LegacyEntry(Libnd4j library, Call call) throws ReflectiveOperationException {
        this.library = library;
        this.call = call;
        Method method = Libnd4j.method(call.entry);
        if (method == null) throw new NoSuchMethodException("NativeOps." + call.entry);
        types = method.getParameterTypes();
        arguments.add(null); // extraPointers, which only CUDA needs
        for (String word : call.parameters.split(", ")) add(word);
        // Some functions end in descriptions of sub-arrays that ND4J leaves for them to work out.
        arguments.addAll(Collections.nCopies(types.length - arguments.size(), null));
    }

    /** Returns libnd4j's error, or null. */
    String execute() throws ReflectiveOperationException {
        return library.attempt(() -> {
            library.invoke(call.entry, arguments.toArray());
            return 0;
        });
    }

    private void add(String word) throws ReflectiveOperationException {
        switch (word) {
            case "number": arguments.add(call.number); break;
            case "flag": arguments.add(call.flag); break;
            case "rng": arguments.add(library.ops.createRandomGenerator(call.rngRoot, call.rngNode)); break;
            case "extra": arguments.add(call.extra == null ? null : call.extra.data); break;
            case "dimensions":
                if (types[arguments.size()] != IntPointer.class) addArray(call.dimensions);
                else Collections.addAll(arguments, new IntPointer(axes()), call.dimensions.length);
                break;
            default:
                if (word.endsWith(".tads")) addSubArrays(array(word.replace(".tads", "")));
                else addArray(array(word));
        }
    }

    private Array array(String name) {
        switch (name) {
            case "x": return call.inputs.get(0);
            case "y": return call.inputs.get(1);
            case "z": return call.outputs.get(0);
            default: throw new IllegalArgumentException("no parameter is called " + name);
        }
    }

    /** The nulls stand for its copy on a device. */
    private void addArray(Array array) throws ReflectiveOperationException {
        if (types[arguments.size()] == Pointer.class)
            Collections.addAll(arguments, array.data, array.shapeInfo, null, null);
        else Collections.addAll(arguments, library.buffer(array), array.shapeInfo, null);
    }

    /** The shapeInfo and the offsets of its sub-arrays along the dimensions, which ND4J sorts. */
    private void addSubArrays(Array array) {
        int[] axes = axes();
        Arrays.sort(axes);
        OpaqueTadPack pack = library.ops.tadOnlyShapeInfo(array.shapeInfo, new IntPointer(axes), axes.length);
        if (library.ops.lastErrorCode() != 0) throw new IllegalStateException(library.ops.lastErrorMessage());
        Collections.addAll(arguments, library.ops.getPrimaryShapeInfo(pack),
                library.ops.getPrimaryOffsets(pack));
    }

    private int[] axes() {
        Array list = call.dimensions;
        int[] axes = new int[list.length];
        Arrays.setAll(axes, i -> (int) list.type.get(list.recorded, i * list.type.size));
        return axes;
    }
}
