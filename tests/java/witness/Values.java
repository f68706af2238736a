package witness;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.nd4j.linalg.api.ndarray.INDArray;

/** An array as Java's own getters show it. None of them runs an op. */
final class Values {
    static Map<String, Object> describe(INDArray array) {
        List<Object> values = new ArrayList<>();
        long[] shape = array.shape(), index = new long[shape.length];
        for (long left = array.length(); left > 0; left--) {
            long offset = 0;
            for (int axis = 0; axis < index.length; axis++) offset += index[axis] * array.stride(axis);
            values.add(element(array, offset));
            for (int axis = index.length - 1; axis >= 0 && ++index[axis] == shape[axis]; axis--) index[axis] = 0;
        }
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("dtype", dtype(array));
        fields.put("shape", shape);
        fields.put("strides", array.stride());
        fields.put("order", array.ordering());
        fields.put("length", array.length());
        fields.put("values", values);
        return fields;
    }

    /** An array whose values the log cannot have, for this reason. */
    static Map<String, Object> missing(String reason) {
        return Collections.singletonMap("missing", reason);
    }

    static Object real(double number) {
        return Double.isFinite(number) ? (Object) number : Double.toString(number);
    }

    private static Object element(INDArray array, long offset) {
        if (array.isS()) return array.getString(offset);
        if (array.isR()) return real(array.data().getDouble(offset));
        long whole = array.data().getLong(offset);
        if (array.isB()) return whole != 0;
        // beta6's getter extends the sign of this type.
        if (dtype(array).equals("uint32")) return Integer.toUnsignedLong((int) whole);
        return dtype(array).equals("uint64") ? new BigInteger(Long.toUnsignedString(whole)) : (Object) whole;
    }

    private static String dtype(INDArray array) {
        int bits = 8 * array.dataType().width();
        switch (array.dataType()) {
            case BOOL: return "bool";
            case UTF8: return "utf8";
            case BFLOAT16: return "bfloat16";
            case UBYTE: case UINT16: case UINT32: case UINT64: return "uint" + bits;
            default: return (array.isR() ? "float" : "int") + bits;
        }
    }
}
