package stacks;

/** Ops in code that C1 and then C2 compile. Most steps run no op, which keeps the log short. */
final class Tiers {
    /** More calls than C2 waits for. */
    static final int STEPS = 20_000;
    /** A prime, so that the ops take every branch of their callers. */
    static final int STEPS_PER_OP = 101;

    static void run() {
        Trail.scene("compiled");
        for (int step = 0; step < STEPS; step++) outer(step);
        Trail.scene("osr");
        loop();
    }

    private static void outer(int step) {
        if (step % 2 == 0) middle(step);
        else middle(step);
    }

    private static void middle(int step) {
        if (step % 3 == 0) inner(step);
        else inner(step);
    }

    static void inner(int step) {
        if (step % STEPS_PER_OP == 0) Trail.op();
    }

    /** Called once, so it can reach compiled code only by being replaced on the stack. */
    private static void loop() {
        for (int step = 0; step < 15 * STEPS; step++) {
            if (step % 2003 == 0) Trail.op();
            if (step % 3001 == 0) inner(0);
        }
    }
}
