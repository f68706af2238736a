import java.lang.reflect.Method;

/** Runs many compiled reproducers in one JVM. Usage: Reproducers CLASS[:OPTION=VALUE]... */
public class Reproducers {
    public static void main(String[] words) throws Exception {
        for (String word : words) {
            String[] parts = word.split("[:=]");
            System.out.println("== " + word);
            if (parts.length > 1) System.setProperty(parts[1], parts[2]);
            Object call = invoke(Class.forName(parts[0]), "call", null);
            invoke(call.getClass(), "run", call);
            if (parts.length > 1) System.clearProperty(parts[1]);
        }
    }

    private static Object invoke(Class<?> type, String name, Object target) throws Exception {
        Method method = type.getDeclaredMethod(name);
        method.setAccessible(true);
        return method.invoke(target);
    }
}
