package stacks;

import java.lang.invoke.MethodHandle;

/**
 * Ops under callers whose code is thrown away while they are on the stack: it was compiled when
 * Shape had no subclass. A call through a method handle returns to a deopt handler of its own.
 */
final class Deopt {
    private static Shape shape = new Shape();
    private static MethodHandle callee = Indirect.handle(Deopt.class, "callee");
    private static int sides;

    static void run() throws Throwable {
        Trail.scene("deopt");
        for (int step = 0; step <= Tiers.STEPS; step++) callsDirectly(step);
    }

    private static void callsDirectly(int step) throws Throwable {
        inlined(step);
        sides += shape.sides();
    }

    private static void inlined(int step) throws Throwable {
        callsHandle(step);
    }

    private static void callsHandle(int step) throws Throwable {
        callee.invokeExact(step);
        sides += shape.sides();
    }

    static void callee(int step) throws Exception {
        Tiers.inner(step);
        if (step < Tiers.STEPS) return;
        shape = (Shape) Class.forName("stacks.Deopt$Square").getDeclaredConstructor().newInstance();
        for (int i = 0; i < 10; i++) Trail.op();
    }

    static class Shape {
        int sides() {
            return 0;
        }
    }

    static class Square extends Shape {
        @Override
        int sides() {
            return 4;
        }
    }
}
