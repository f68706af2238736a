package stacks;

import java.lang.reflect.Method;

/** Ops on virtual threads, where the JDK has them. After a yield, older frames stay on the heap. */
final class Virtual {
    private static final int DEPTH = 60;

    static void run() throws Exception {
        Method start;
        try {
            start = Thread.class.getMethod("startVirtualThread", Runnable.class);
        } catch (NoSuchMethodException beforeJdk21) {
            return;
        }
        Trail.scene("virtual");
        Runnable steady = () -> {
            for (int step = 0; step < Tiers.STEPS; step++) Tiers.inner(step);
        };
        ((Thread) start.invoke(null, steady)).join();

        Trail.scene("yielded");
        Runnable yielding = () -> {
            for (int round = 0; round < 20; round++) descend(DEPTH);
        };
        ((Thread) start.invoke(null, yielding)).join();
    }

    private static void descend(int depth) {
        if (depth == 0) Thread.yield();
        else if (depth % 2 == 0) descend(depth - 1);
        else descend(depth - 1);
        if (depth % 10 == 0) Trail.op();
    }
}
