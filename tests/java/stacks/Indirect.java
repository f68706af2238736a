package stacks;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Ops under frames that the JVM makes itself, some of which Throwable hides. */
final class Indirect {
    private static final MethodHandle CONSTANT = handle(Tiers.class, "inner");

    static void run() throws Throwable {
        Trail.scene("reflection");
        Method inner = Tiers.class.getDeclaredMethod("inner", int.class);
        // The first calls go through C, and later ones through a generated accessor.
        for (int call = 0; call < 30; call++) inner.invoke(null, 0);
        for (int step = 0; step < Tiers.STEPS; step++) reflect(inner, step);

        Trail.scene("lambdas");
        IntConsumer reference = Tiers::inner;
        IntStream.range(0, Tiers.STEPS).forEach(reference.andThen(step -> reference.accept(step)));

        Trail.scene("handles");
        MethodHandle adapted = MethodHandles.dropArguments(CONSTANT, 0, String.class);
        for (int step = 0; step < Tiers.STEPS; step++) invoke(adapted, step);

        Trail.scene("clinit");
        for (int step = 0; step <= Tiers.STEPS; step++) initialiseAtLast(step);
        Class.forName("stacks.Indirect$Named");
    }

    static MethodHandle handle(Class<?> owner, String name) {
        try {
            return MethodHandles.lookup().findStatic(owner, name, MethodType.methodType(void.class, int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    private static void reflect(Method method, int step) throws Exception {
        method.invoke(null, step);
    }

    private static void invoke(MethodHandle adapted, int step) throws Throwable {
        CONSTANT.invokeExact(step);
        adapted.invoke("dropped", (Integer) step);
    }

    private static void initialiseAtLast(int step) {
        if (step == Tiers.STEPS / 20) Called.nothing();
        if (step == Tiers.STEPS) new Created();
    }

    static class Called {
        static {
            Trail.op();
        }

        static void nothing() {}
    }

    static class Created {
        static {
            Trail.op();
        }
    }

    static class Named {
        static {
            Trail.op();
        }
    }
}
