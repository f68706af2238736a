import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Runs a call in a second JVM, so that a crash or a hang gets a verdict too. */
final class Launcher {
    /** Starts the line that is printed as the op begins. What goes wrong earlier is not its fault. */
    static final String RUNNING = "Running ";
    private static final int MATCH = 0, MISMATCH = 1, NO_VERDICT = 2;
    private static final int SIGNALLED = 128, SIGILL = 4, SIGABRT = 6, SIGBUS = 7, SIGFPE = 8, SIGSEGV = 11;
    private static final double TIMEOUT_SECONDS = 60;

    private Launcher() {}

    /** Returns the exit status. */
    static int launch(Supplier<Call> recorded, String[] arguments) {
        try {
            if (arguments.length > 0)
                throw new IllegalArgumentException("options go before the file, as in java -Drtol=1e-3");
            option("rtol", 0);
            option("atol", 0);
            if ("false".equals(System.getProperty("fork"))) return recorded.get().run() ? MATCH : MISMATCH;
            return fork(recorded);
        } catch (Exception | Error own) {
            System.out.println("NO VERDICT: the reproducer could not do its work: " + own);
            own.printStackTrace();
            return NO_VERDICT;
        }
    }

    static double option(String name, double otherwise) {
        double value = Double.parseDouble(System.getProperty(name, "" + otherwise));
        if (!(value >= 0)) throw new IllegalArgumentException("-D" + name + " must be 0 or more");
        return value;
    }

    private static int fork(Supplier<Call> recorded) throws Exception {
        double seconds = option("timeout", TIMEOUT_SECONDS);
        Process child = new ProcessBuilder(command()).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        Runtime.getRuntime().addShutdownHook(new Thread(child::destroyForcibly));
        CompletableFuture<Boolean> began = new CompletableFuture<>();
        Thread relay = new Thread(() -> relay(child, began));
        relay.start();
        boolean hangs = began.get() && !child.waitFor((long) (seconds * 1000), TimeUnit.MILLISECONDS);
        if (hangs) child.destroyForcibly();
        int status = child.waitFor(), signal = status - SIGNALLED;
        relay.join();

        if (status == NO_VERDICT || began.get() && (status == MATCH || status == MISMATCH)) return status;
        if (hangs)
            return recorded.get().ended(Call.Outcome.UNFINISHED, "stopped after " + seconds + " s")
                    ? MATCH : MISMATCH;
        if (began.get() && IntStream.of(SIGILL, SIGABRT, SIGBUS, SIGFPE, SIGSEGV).anyMatch(s -> s == signal))
            return recorded.get().ended(Call.Outcome.CRASHED, "the JVM ended with status " + status)
                    ? MATCH : MISMATCH;
        throw new IllegalStateException("its second JVM ended with status " + status + "; try -Dfork=false");
    }

    private static List<String> command() {
        List<String> command = new ArrayList<>();
        command.add(Paths.get(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        // Without this a crash would exit with 1. Java 8 does not know the option.
        Collections.addAll(command, "-XX:+IgnoreUnrecognizedVMOptions", "-XX:+CreateCoredumpOnCrash");
        // When a source file is run, the command is the compiler's launcher and then that file.
        String[] words = System.getProperty("sun.java.command", "").split(" ", 2);
        Collections.addAll(command, "-Dfork=false", "-cp", System.getProperty("java.class.path"),
                words[0].startsWith("jdk.compiler/") ? words[1] : "Reproducer");
        return command;
    }

    private static void relay(Process child, CompletableFuture<Boolean> began) {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(child.getInputStream()))) {
            for (String line; (line = lines.readLine()) != null;) {
                System.out.println(line);
                if (line.startsWith(RUNNING)) began.complete(true);
            }
        } catch (IOException closed) {
            began.completeExceptionally(closed);
        }
        began.complete(false);
    }
}
