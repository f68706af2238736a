package witness;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.openblas.global.openblas;
import org.bytedeco.openblas.global.openblas_nolapack;

/** One call of a BLAS or LAPACK routine through JavaCPP, built up argument by argument. */
final class Routine {
    enum Use { READ, WRITTEN, BOTH }

    static final int ROW_MAJOR = 101, COLUMN_MAJOR = 102, PLAIN = 111, TRANSPOSED = 112;

    final List<Memory> arrays = new ArrayList<>();
    private final String name;
    private final char type;
    private final Sight sight;
    private final List<Class<?>> types = new ArrayList<>();
    private final List<Object> arguments = new ArrayList<>();
    private int order, status;

    /** The type, 's' or 'd', takes the place of '?' in the name. */
    Routine(String topic, String name, char type) {
        this.name = name.replace('?', type);
        this.type = type;
        sight = Sight.function(topic, this.name);
    }

    private Routine pass(Class<?> as, Object argument) {
        types.add(as);
        arguments.add(argument);
        return this;
    }

    /** Takes the names of int arguments, with spaces between them, and their values. */
    Routine ints(String names, int... values) {
        int next = 0;
        for (String word : names.split(" ")) {
            if (word.equals("order")) order = values[next];
            sight.arg(word, values[next]);
            pass(int.class, values[next++]);
        }
        return this;
    }

    Routine letter(String word, char value) {
        sight.arg(word, (int) value);
        return pass(byte.class, (byte) value);
    }

    Routine real(double value) {
        return type == 's' ? pass(float.class, (float) value) : pass(double.class, value);
    }

    Routine array(Use use, Memory array) {
        if (use != Use.WRITTEN) sight.reads(array::describe);
        if (use != Use.READ) sight.writes(array::describe);
        arrays.add(array);
        return pass(array.pointer.getClass(), array.pointer);
    }

    Routine dense(Use use, int length) {
        return array(use, new Memory(type, new int[] {length}, 1));
    }

    Routine vector(Use use, int length, int step) {
        return array(use, new Memory(type, new int[] {length}, step)).pass(int.class, step);
    }

    Routine matrix(Use use, int rows, int columns) {
        return matrix(use, rows, columns, PLAIN);
    }

    /** Rows and columns are those after transposing. */
    Routine matrix(Use use, int rows, int columns, int trans) {
        return matrix(use, newMatrix(rows, columns, trans), rows, columns, trans);
    }

    /** A symmetric matrix that is positive definite, or else negative definite. */
    Routine definite(int n, boolean positive) {
        Memory matrix = newMatrix(n, n, PLAIN);
        for (int row = 0; row < n; row++) {
            for (int column = 0; column < row; column++) matrix.set(row * n + column, matrix.get(column, row));
            matrix.set(row * n + row, (positive ? 2 : -2) * n + row);
        }
        return matrix(Use.BOTH, matrix, n, n, PLAIN);
    }

    private Routine matrix(Use use, Memory matrix, int rows, int columns, int trans) {
        return array(use, matrix).pass(int.class, leading(rows, columns, trans));
    }

    private boolean byColumns(int trans) {
        return (order == COLUMN_MAJOR) == (trans == PLAIN);
    }

    private int leading(int rows, int columns, int trans) {
        return (byColumns(trans) ? rows : columns) + 2;
    }

    private Memory newMatrix(int rows, int columns, int trans) {
        int[] shape = {rows, columns};
        int leading = leading(rows, columns, trans);
        return byColumns(trans) ? new Memory(type, shape, 1, leading) : new Memory(type, shape, leading, 1);
    }

    /** A band matrix as it is stored: so many rows or columns, each as long as the leading dimension. */
    Routine band(int lines, int leading) {
        return array(Use.READ, new Memory(type, new int[] {lines, leading}, leading, 1)).pass(int.class, leading);
    }

    /** A matrix that the caller does not want. */
    Routine unwanted(int leading) {
        sight.writes(() -> Values.missing("absent"));
        return pass(type == 's' ? FloatPointer.class : DoublePointer.class, null).pass(int.class, leading);
    }

    /** Room for the routine to work in, which is no operand. */
    Routine scratch() {
        Memory room = new Memory(type, new int[] {1}, 1);
        return pass(room.pointer.getClass(), room.pointer);
    }

    Routine failsWith(int expectedStatus) {
        status = expectedStatus;
        sight.fails();
        return this;
    }

    Routine run() throws ReflectiveOperationException {
        boolean lapack = name.startsWith("LAPACKE_");
        Method method = (lapack ? openblas.class : openblas_nolapack.class).getMethod(name, types.toArray(new Class<?>[0]));
        Object[] result = new Object[1];
        sight.exec(() -> result[0] = method.invoke(null, arguments.toArray()));
        if (lapack && !result[0].equals(status)) throw new AssertionError(name + " returned " + result[0]);
        if (Double.isNaN(result[0] == null ? 0 : ((Number) result[0]).doubleValue()))
            throw new AssertionError(name + " read between the elements");
        for (Memory array : arrays) array.checkLayout(name);
        return this;
    }
}
