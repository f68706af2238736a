package stacks;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Ops in classes that are alike but for their names. Each takes the memory of an earlier one, so
 * that two stacks have the same addresses and different frames.
 */
final class Churn {
    private static final int TWINS = 16;

    static void run() throws Exception {
        Trail.scene("code-reuse");
        // Nothing is unloaded here, so only the compiled code tells one twin from another.
        List<IntConsumer> kept = new ArrayList<>();
        for (int number = 10; number < 10 + TWINS; number++) {
            IntConsumer twin = twin(number);
            kept.add(twin);
            drive(twin, Tiers.STEPS);
            // C2 left this branch out, so taking it retires C2's code.
            twin.accept(-1);
            System.gc();
        }

        Trail.scene("unloading");
        for (int number = 50; number < 50 + TWINS; number++) {
            drive(twin(number), 1);
            System.gc();
        }
        kept.clear();
    }

    private static void drive(IntConsumer twin, int steps) {
        for (int step = 0; step < steps; step++) twin.accept(step);
    }

    private static IntConsumer twin(int number) throws Exception {
        byte[] code = pattern().replace("Twin00", "Twin" + number).getBytes("ISO-8859-1");
        return (IntConsumer) new Loader().define(code).getDeclaredConstructor().newInstance();
    }

    private static String pattern() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (InputStream in = Churn.class.getResourceAsStream("Twin00.class")) {
            for (int next; (next = in.read()) >= 0; ) bytes.write(next);
        }
        return bytes.toString("ISO-8859-1");
    }

    private static class Loader extends ClassLoader {
        Class<?> define(byte[] code) {
            return defineClass(null, code, 0, code.length);
        }
    }
}
