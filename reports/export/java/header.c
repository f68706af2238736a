/* What a maintainer reads first: which op, from where, on what, and how to run it. */
#include "base/text.h"
#include "reports/export/java/call.h"
#include "reports/export/java/text.h"

#include <inttypes.h>

static void write_frame(FILE *out, struct log_reader *reader, const char *label,
                        const struct frame *frame)
{
    if (!frame)
        return;
    g_autofree char *text = frame_text(frame);
    g_autofree char *source = log_reader_source(reader, frame, frame->line);
    java_comment(out, "  %-8s %s", label, text);
    if (source)
        java_comment(out, "  %-8s     %s", "", g_strstrip(source));
}

/* Not the host or the command line: the file is meant to be passed on. */
static bool is_about_machine(const char *name)
{
    return g_strv_contains((const char *[]){"build", "blas", "cpu", "cores", NULL}, name);
}

/* Returns the environment's variables, as the start of a command. */
static char *write_settings(FILE *out, const struct run *run, const struct process *process)
{
    GString *variables = g_string_new(NULL);
    for (guint i = 0; i < run->environment->len; i++) {
        const struct setting *setting = &g_array_index(run->environment, struct setting, i);
        if (setting->process != WHOLE_RUN && setting->process != process->id)
            continue;
        g_autofree char *value = text_for_shell(setting->value);
        if (is_about_machine(setting->name))
            java_comment(out, "  %-8s %s", setting->name, setting->value);
        else if (g_ascii_isupper(setting->name[0]))
            g_string_append_printf(variables, "%s=%s ", setting->name, value);
    }
    return g_string_free(variables, FALSE);
}

void java_write_header(FILE *out, struct log_reader *reader, const struct op *op, const char *file)
{
    const struct process *process = op->thread->process;
    java_comment(out, "ND4J's op %s, as oplog recorded it (op %" PRId64 " of its run).", op->name,
                 op->id);
    fputs("//\n", out);
    java_comment(out, "  %-8s %s", "status", op_status_name(op->status));
    g_auto(GStrv) error_lines = g_strsplit(op->error ?: "", "\n", -1);
    for (char **line = error_lines; *line; line++)
        java_comment(out, "  %-8s     %s", "", *line);
    write_frame(out, reader, "site", stack_site(op->stack));
    if (stack_caller(op->stack) != stack_site(op->stack))
        write_frame(out, reader, "caller", stack_caller(op->stack));
    java_comment(out, "  %-8s %s", "release", process->release);
    java_comment(out, "  %-8s %s", "jdk", process->jdk ?: "unknown");
    g_autofree char *variables = write_settings(out, log_reader_run(reader), process);

    g_autofree char *word = text_for_shell(file);
    fputs("//\n// Run it with the jars of nd4j-native, 1.0.0-beta6 to M2.1:\n//\n", out);
    java_comment(out, "    %sjava -cp 'jars/*' %s", variables, word);
    fputs("//\n"
          "// On Java 8, compile it and run the class Reproducer. It exits 0 if the op does what "
          "was\n"
          "// recorded, to within rounding, 1 if it does not, and 2 if it cannot tell.\n"
          "//\n"
          "//   -Drtol=X -Datol=X   allow an L2 error of rtol * norm + atol * sqrt(n) instead\n"
          "//   -Dtimeout=SECONDS   when to give up on the op (60)\n"
          "//   -Dfork=false        run the op in this JVM, as for a debugger\n\n",
          out);
}
