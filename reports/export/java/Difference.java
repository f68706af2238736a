import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;

/** How far an output is from its recorded values. */
final class Difference {
    private final Array array;
    private final ByteBuffer then, now;
    private int count, first;
    /** L2 norms. The distance is infinite where no rounding could explain it. */
    private double distance, norm;

    Difference(Array array) {
        this.array = array;
        then = array.recorded;
        now = array.read();
        if (Arrays.equals(then.array(), now.array())) return;
        Type type = array.type;
        for (int i = 0; i < array.length; i++) {
            boolean same = type == Type.UTF8 ? Arrays.equals(string(then, i), string(now, i))
                    : bits(then, i) == bits(now, i);
            if (!same && count++ == 0) first = i;
            if (type.isFloat()) add(type.value(bits(then, i)), type.value(bits(now, i)));
            else if (!same) distance = Double.POSITIVE_INFINITY;
        }
    }

    boolean isNone() {
        return count == 0;
    }

    boolean isAllowed() {
        return distance <= allowed() && Double.isFinite(distance);
    }

    @Override
    public String toString() {
        if (isNone()) return "identical bits";
        String text = String.format(Locale.ROOT, "%d of %d elements differ, first %s: recorded %s, now %s",
                count, array.length, Arrays.toString(index(first)), text(then), text(now));
        if (Double.isInfinite(distance)) return text;
        if (norm == 0)
            return text + String.format(Locale.ROOT, "; L2 error %.2e, allowed %.2e", distance, allowed());
        return text + String.format(Locale.ROOT, "; relative L2 error %.2e, allowed %.2e",
                distance / norm, allowed() / norm);
    }

    private void add(double recorded, double value) {
        if (Double.isFinite(recorded)) norm = Math.hypot(norm, recorded);
        if (Double.compare(recorded, value) == 0) return;
        double gap = recorded - value;
        distance = Double.isNaN(gap) ? Double.POSITIVE_INFINITY : Math.hypot(distance, gap);
    }

    private double allowed() {
        if (System.getProperty("rtol") == null && System.getProperty("atol") == null)
            return array.rounding;
        return Launcher.option("rtol", 0) * norm + Launcher.option("atol", 0) * Math.sqrt(array.length);
    }

    private long bits(ByteBuffer values, int i) {
        return array.type.get(values, i * array.type.size);
    }

    /** Null where the op left offsets that make no sense. */
    private byte[] string(ByteBuffer values, int i) {
        long from = values.getLong(i * Long.BYTES), to = values.getLong((i + 1) * Long.BYTES);
        int start = array.offsetBytes();
        if (from < 0 || to < from || to > values.capacity() - start) return null;
        return Arrays.copyOfRange(values.array(), start + (int) from, start + (int) to);
    }

    private String text(ByteBuffer values) {
        if (array.type != Type.UTF8) return array.type.text(bits(values, first));
        byte[] bytes = string(values, first);
        if (bytes == null) return "unreadable";
        return '"' + new String(bytes, StandardCharsets.UTF_8).replaceAll("\\p{Cc}", "?") + '"';
    }

    private long[] index(long position) {
        long[] index = new long[array.shape.length];
        for (int axis = index.length - 1; axis >= 0; axis--) {
            index[axis] = position % array.shape[axis];
            position /= array.shape[axis];
        }
        return index;
    }
}
