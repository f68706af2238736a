package app;

import static app.Ops.NONE;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

public class Junit5 {
    /** It comes first, so the thread that runs tests has run no op yet. */
    static class Timed {
        @Test
        @Timeout(value = 100, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
        void elsewhere() throws Exception {
            Ops.aroundCollection("app.Junit5$Timed.elsewhere 0");
        }
    }

    abstract static class Base {
        static String test(TestInfo info) {
            return info.getTestClass().get().getName() + "." + info.getTestMethod().get().getName()
                    + " 0";
        }

        @BeforeAll
        @AfterAll
        static void outside() throws Exception {
            Ops.expect(NONE);
            Ops.onWorker(NONE);
        }

        @BeforeEach
        @AfterEach
        void around(TestInfo info) throws Exception {
            Ops.onWorker(test(info));
            Ops.expect(test(info));
        }

        @Test
        @DisplayName("another name")
        void inherited(TestInfo info) throws Exception {
            Ops.aroundCollection(test(info));
        }
    }

    static class Left extends Base {
        @Nested
        class Inner {
            @Test
            void nested() {
                Ops.deep(300, "app.Junit5$Left$Inner.nested 0");
            }
        }
    }

    static class Right extends Base {}

    static class Built {
        static int run;

        Built() {
            Ops.expect("app.Junit5$Built.withField " + run++);
        }

        @Test
        void withField() {}
    }

    static class Many {
        static IntStream rows() {
            Ops.expect(NONE);
            return IntStream.range(0, Integer.getInteger("runs"));
        }

        /** Often enough for the framework's own methods to be compiled. Some runs have no op. */
        @ParameterizedTest
        @MethodSource("rows")
        void each(int row) throws Exception {
            if (row % 2 == 0) {
                Ops.onWorker("app.Junit5$Many.each " + row);
            }
            if (row % 3 == 0) {
                Ops.expect("app.Junit5$Many.each " + row);
            }
        }

        @RepeatedTest(3)
        void repeated(RepetitionInfo info) throws Exception {
            Ops.duringCollections("app.Junit5$Many.repeated " + (info.getCurrentRepetition() - 1));
        }

        @TestFactory
        Stream<DynamicTest> made() {
            return Stream.of(0, 1).map(
                    i -> DynamicTest.dynamicTest("same", () -> Ops.expect("app.Junit5$Many.made " + i)));
        }
    }

    static class Parallel {
        @RepeatedTest(2)
        void both(RepetitionInfo info) throws Exception {
            Ops.besideAnother("app.Junit5$Parallel.both " + (info.getCurrentRepetition() - 1));
        }
    }

    static void run(Class<?> tests) {
        String parallel = "junit.jupiter.execution.parallel.";
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create().execute(LauncherDiscoveryRequestBuilder.request()
                .selectors(selectClass(tests))
                .configurationParameter(parallel + "enabled", "" + (tests == Parallel.class))
                .configurationParameter(parallel + "mode.default", "concurrent")
                .configurationParameter(parallel + "config.strategy", "fixed")
                .configurationParameter(parallel + "config.fixed.parallelism", "4")
                .build(), listener);
        if (listener.getSummary().getTotalFailureCount() > 0) {
            throw new AssertionError(listener.getSummary().getFailures().get(0).getException());
        }
    }

    public static void main(String[] args) throws Exception {
        Stream.of(Timed.class, Built.class, Left.class, Right.class, Many.class, Parallel.class,
                Built.class).forEach(Junit5::run);
        Ops.expect(NONE);
        Ops.onWorker(NONE);
    }
}
