package app;

import static app.Ops.NONE;

import java.util.stream.IntStream;
import org.junit.After;
import org.junit.AfterClass;
import org.junit.Before;
import org.junit.BeforeClass;
import org.junit.Rule;
import org.junit.Test;
import org.junit.experimental.ParallelComputer;
import org.junit.rules.TestName;
import org.junit.runner.JUnitCore;
import org.junit.runner.Result;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

public class Junit4 {
    /** It comes first, so the thread that runs tests has run no op yet. */
    public static class Timed {
        @Test(timeout = 100_000)
        public void first() throws Exception {
            Ops.aroundCollection("app.Junit4$Timed.first 0");
        }

        @Test(timeout = 100_000)
        public void second() {
            Ops.expect("app.Junit4$Timed.second 0");
        }
    }

    public abstract static class Base {
        @Rule
        public final TestName name = new TestName();

        String test() {
            return getClass().getName() + "." + name.getMethodName() + " 0";
        }

        @BeforeClass
        @AfterClass
        public static void outside() throws Exception {
            Ops.expect(NONE);
            Ops.onWorker(NONE);
        }

        @Before
        @After
        public void around() throws Exception {
            Ops.onWorker(test());
            Ops.expect(test());
        }

        @Test
        public void inherited() throws Exception {
            Ops.aroundCollection(test());
        }
    }

    public static class Left extends Base {
        @Test(expected = IllegalStateException.class)
        public void throwing() {
            Ops.deep(300, test());
            throw new IllegalStateException();
        }
    }

    public static class Right extends Base {}

    /** Often enough for the framework's own methods to be compiled. */
    @RunWith(Parameterized.class)
    public static class Rows {
        @Parameterized.Parameter
        public int row;

        @Parameterized.Parameters(name = "row ({0})")
        public static Object[] rows() {
            return IntStream.range(0, Integer.getInteger("runs")).boxed().toArray();
        }

        @Test
        public void each() throws Exception {
            Ops.onWorker("app.Junit4$Rows.each " + row);
            if (row % 3 == 0) {
                Ops.expect("app.Junit4$Rows.each " + row);
            }
        }
    }

    public static class Again {
        static int run;

        @Test
        public void retried() {
            Ops.expect("app.Junit4$Again.retried " + run++);
        }
    }

    public static class Parallel {
        @Test
        public void one() throws Exception {
            Ops.besideAnother("app.Junit4$Parallel.one 0");
        }

        @Test
        public void other() throws Exception {
            Ops.besideAnother("app.Junit4$Parallel.other 0");
        }
    }

    static void check(Result result) {
        if (!result.wasSuccessful()) {
            throw new AssertionError(result.getFailures());
        }
    }

    public static void main(String[] args) throws Exception {
        check(JUnitCore.runClasses(Timed.class, Again.class, Left.class, Right.class, Rows.class));
        check(JUnitCore.runClasses(ParallelComputer.methods(), Parallel.class));
        check(JUnitCore.runClasses(Again.class));
        Ops.expect(NONE);
        Ops.onWorker(NONE);
    }
}
