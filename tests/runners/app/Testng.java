package app;

import static app.Ops.NONE;

import java.lang.reflect.Method;
import java.util.stream.IntStream;
import org.testng.TestNG;
import org.testng.annotations.AfterClass;
import org.testng.annotations.AfterMethod;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.BeforeMethod;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class Testng {
    /** It comes first, so the thread that runs tests has run no op yet. */
    public static class Timed {
        @Test(timeOut = 100_000)
        public void elsewhere() throws Exception {
            Ops.aroundCollection("app.Testng$Timed.elsewhere 0");
        }
    }

    public abstract static class Base {
        int run = -1;

        String test(Method method) {
            return getClass().getName() + "." + method.getName() + " " + run;
        }

        @BeforeClass
        @AfterClass
        public void outside() throws Exception {
            Ops.expect(NONE);
            Ops.onWorker(NONE);
        }

        @BeforeMethod
        public void before(Method method) throws Exception {
            run++;
            Ops.aroundCollection(test(method));
        }

        @AfterMethod
        public void after(Method method) throws Exception {
            Ops.aroundCollection(test(method));
        }

        @Test(invocationCount = 2)
        public void inherited(Method method) {
            Ops.expect(test(method));
            Ops.deep(300, test(method));
        }
    }

    public static class Left extends Base {}

    public static class Right extends Base {}

    public static class Rows {
        @DataProvider
        public Object[] rows() {
            Ops.expect(NONE);
            return IntStream.range(0, Integer.getInteger("runs")).boxed().toArray();
        }

        /** Often enough for the framework's own methods to be compiled. Some runs have no op. */
        @Test(dataProvider = "rows")
        public void each(int row) throws Exception {
            if (row % 2 == 0) {
                Ops.onWorker("app.Testng$Rows.each " + row);
            }
            if (row % 3 == 0) {
                Ops.expect("app.Testng$Rows.each " + row);
            }
        }
    }

    public static class Again {
        static int run;

        @Test(invocationCount = 2)
        public void repeated() throws Exception {
            Ops.aroundCollection("app.Testng$Again.repeated " + run++);
        }
    }

    public static class Parallel {
        @DataProvider(parallel = true)
        public Object[] rows() {
            return new Object[] {0, 1};
        }

        @Test(dataProvider = "rows")
        public void both(int row) throws Exception {
            Ops.besideAnother("app.Testng$Parallel.both " + row);
        }
    }

    static void run(Class<?>... tests) {
        TestNG testng = new TestNG(false);
        testng.setTestClasses(tests);
        testng.run();
        if (testng.getStatus() != 0) {
            throw new AssertionError("status " + testng.getStatus());
        }
    }

    public static void main(String[] args) throws Exception {
        run(Timed.class, Again.class, Left.class, Right.class, Rows.class, Parallel.class);
        run(Again.class);
        Ops.expect(NONE);
        Ops.onWorker(NONE);
    }
}
