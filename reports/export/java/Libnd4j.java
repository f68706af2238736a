import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Properties;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.nativeblas.NativeOps;
import org.nd4j.nativeblas.NativeOpsHolder;

/**
 * The native library. A call goes to the entry point at which it was recorded, so that nothing in
 * Java can copy, reorder or refuse an array. What differs between releases is called by reflection.
 */
final class Libnd4j {
    final NativeOps ops;
    final boolean isBeta6 = method("setGraphContextInputBuffer") == null;

    Libnd4j() {
        if (!Nd4j.getExecutioner().type().name().equals("NATIVE_CPU"))
            throw new IllegalStateException("the arrays are in host memory, so use nd4j-native");
        ops = NativeOpsHolder.getInstance().getDeviceNativeOps();
    }

    static String release() {
        Properties build = new Properties();
        String path = "/META-INF/maven/org.nd4j/nd4j-api/pom.properties";
        try (InputStream file = Nd4j.class.getResourceAsStream(path)) {
            if (file != null) build.load(file);
        } catch (IOException unreadable) {
            build.clear();
        }
        return build.getProperty("version", "of an unknown release");
    }

    /** An OpaqueDataBuffer on the array's memory. beta6 has none. */
    Object buffer(Array array) throws ReflectiveOperationException {
        long elements = array.data == null ? 0 : array.high() / array.type.size;
        return invoke("dbCreateExternalDataBuffer", elements, array.type.number, array.data, null);
    }

    /** Returns libnd4j's error, or null. An uncaught C++ exception arrives as a RuntimeException. */
    String attempt(Entry entry) throws ReflectiveOperationException {
        try {
            int status = entry.call();
            if (ops.lastErrorCode() != 0) return ops.lastErrorMessage();
            return status == 0 ? null : "status " + status;
        } catch (RuntimeException thrown) {
            return String.valueOf(thrown.getMessage());
        }
    }

    interface Entry {
        int call() throws ReflectiveOperationException;
    }

    Object invoke(String name, Object... arguments) throws ReflectiveOperationException {
        Method method = method(name);
        if (method == null || method.getParameterCount() != arguments.length)
            throw new NoSuchMethodException("NativeOps." + name);
        try {
            return method.invoke(ops, arguments);
        } catch (InvocationTargetException wrapped) {
            if (wrapped.getCause() instanceof RuntimeException) throw (RuntimeException) wrapped.getCause();
            throw wrapped;
        }
    }

    static Method method(String name) {
        return Arrays.stream(NativeOps.class.getMethods()).filter(method -> method.getName().equals(name))
                .findFirst().orElse(null);
    }
}
