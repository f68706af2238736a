import org.nd4j.linalg.schedule.ISchedule;
import org.nd4j.linalg.schedule.MapSchedule;
import org.nd4j.linalg.schedule.ScheduleType;

/**
 * The one edit of a run, given as NAME[=VALUE][@STEP]. It holds from that step on. A program sets
 * itself up in step 0.
 */
final class Edit {
    private static String name = "", value = "";
    private static int from, step;

    static void parse(String[] args) {
        if (args.length == 0) return;
        String[] when = args[0].split("@"), what = when[0].split("=");
        name = what[0];
        if (what.length > 1) value = what[1];
        if (when.length > 1) from = Integer.parseInt(when[1]);
    }

    /** Begins a step and says when, with a pause on both sides so that no op is near that time. */
    static void step(int next) throws InterruptedException {
        step = next;
        Thread.sleep(10);
        System.err.println("step begins " + System.currentTimeMillis());
        Thread.sleep(10);
        if (on("throw")) throw new IllegalStateException("no more data");
        if (on("stop")) System.exit(0);
    }

    static boolean on(String edit) {
        return name.equals(edit) && step >= from;
    }

    /** For an edit that holds in its own step only. */
    static boolean once(String edit) {
        return name.equals(edit) && step == from;
    }

    static double number(String edit, double usual) {
        return on(edit) ? Double.parseDouble(value) : usual;
    }

    static <T extends Enum<T>> T choice(String edit, T usual) {
        return on(edit) ? Enum.valueOf(usual.getDeclaringClass(), value) : usual;
    }

    /** The learning rate, where step 1 is iteration 0. */
    static ISchedule rate(double usual) {
        MapSchedule.Builder rates = new MapSchedule.Builder(ScheduleType.ITERATION).add(0, usual);
        if (name.equals("rate")) rates.add(Math.max(from - 1, 0), Double.parseDouble(value));
        return rates.build();
    }
}
