import java.util.Arrays;
import java.util.List;
import org.bytedeco.javacpp.BooleanPointer;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.nd4j.linalg.api.ops.CustomOpDescriptor;
import org.nd4j.nativeblas.NativeOps;
import org.nd4j.nativeblas.OpaqueContext;
import org.nd4j.nativeblas.OpaqueShapeList;

/** Hands a custom op its arrays and arguments, in a Context. */
final class CustomEntry {
    private final Libnd4j library;
    private final NativeOps ops;
    private final OpaqueContext context;
    private final Call call;
    private final long hash;
    private final LongPointer iArgs;
    private final DoublePointer tArgs;
    private final BooleanPointer bArgs;
    private final IntPointer dArgs;
    private final Object[] outputBuffers;

    CustomEntry(Libnd4j library, Call call, CustomOpDescriptor op) throws ReflectiveOperationException {
        this.library = library;
        this.call = call;
        ops = library.ops;
        context = ops.createGraphContext(1);
        hash = op.getHash();
        iArgs = new LongPointer(call.iArgs);
        tArgs = new DoublePointer(Arrays.stream(call.tArgs).mapToDouble(Type.FLOAT64::value).toArray());
        dArgs = new IntPointer(Arrays.stream(call.dArgs).mapToInt(type -> (int) type).toArray());
        bArgs = new BooleanPointer(call.bArgs.length);
        for (int i = 0; i < call.bArgs.length; i++) bArgs.put(i, call.bArgs[i] != 0);

        ops.setGraphContextIArguments(context, iArgs, call.iArgs.length);
        ops.setGraphContextTArguments(context, tArgs, call.tArgs.length);
        ops.setGraphContextBArguments(context, bArgs, call.bArgs.length);
        if (!library.isBeta6) library.invoke("setGraphContextDArguments", context, dArgs, call.dArgs.length);
        else if (call.dArgs.length > 0) System.out.println("This release takes no dArgs.");
        ops.setRandomGeneratorStates(ops.getGraphContextRandomGenerator(context), call.rngRoot,
                call.rngNode);
        ops.markGraphContextInplace(context, isInPlace(op));
        bind("Input", call.inputs);
        outputBuffers = bind("Output", call.outputs);
    }

    /** Returns libnd4j's error, or null. */
    String execute() throws ReflectiveOperationException {
        String error = library.attempt(() -> ops.execCustomOp2(null, hash, context));
        // An op that writes strings moves them if it needs more room.
        for (int i = 0; i < outputBuffers.length; i++)
            if (outputBuffers[i] != null && call.outputs.get(i).type == Type.UTF8)
                call.outputs.get(i).data = (Pointer) library.invoke("dbPrimaryBuffer", outputBuffers[i]);
        return error;
    }

    /** Adds the shapes that the op wants for its outputs. Returns libnd4j's error, or null. */
    String calculateShapes(List<String> shapes) throws ReflectiveOperationException {
        int count = call.inputs.size();
        PointerPointer<Pointer> data = new PointerPointer<>(count), infos = new PointerPointer<>(count);
        for (int i = 0; i < count; i++) {
            data.put(i, call.inputs.get(i).data);
            infos.put(i, call.inputs.get(i).shapeInfo);
        }
        Object[] arguments = {null, hash, data, infos, count, tArgs, call.tArgs.length, iArgs,
            call.iArgs.length, bArgs, call.bArgs.length, dArgs, call.dArgs.length};
        return library.attempt(() -> {
            OpaqueShapeList list = (OpaqueShapeList) library.invoke("calculateOutputShapes2",
                    Arrays.copyOf(arguments, arguments.length - (library.isBeta6 ? 2 : 0)));
            for (int i = 0; list != null && i < ops.getShapeListSize(list); i++) {
                LongPointer info = ops.getShape(list, i);
                long[] shape = new long[(int) info.get(0)];
                Arrays.setAll(shape, axis -> info.get(1L + axis));
                shapes.add(Arrays.toString(shape));
            }
            return 0;
        });
    }

    /** The log lists every input of an op in place as an output, even where the op has fewer. */
    private boolean isInPlace(CustomOpDescriptor op) {
        int count = call.outputs.size();
        boolean inPlace = op.isAllowsInplace() && count == call.inputs.size()
                && op.getNumOutputs() > 0 && count > op.getNumOutputs();
        for (int i = 0; inPlace && i < count; i++)
            inPlace = call.inputs.get(i).address == call.outputs.get(i).address;
        return inPlace;
    }

    private Object[] bind(String side, List<Array> arrays) throws ReflectiveOperationException {
        Object[] buffers = new Object[arrays.size()];
        for (int i = 0; i < buffers.length; i++) {
            Array array = arrays.get(i);
            if (library.isBeta6) {
                library.invoke("setGraphContext" + side + "Array", context, i, array.data, array.shapeInfo,
                        null, null);
                continue;
            }
            if (array.data != null) buffers[i] = library.buffer(array);
            library.invoke("setGraphContext" + side + "Buffer", context, i, buffers[i], array.shapeInfo,
                    null);
        }
        return buffers;
    }
}
