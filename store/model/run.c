#include "store/model/run.h"

#include <inttypes.h>

const char *run_ending_name(enum ending ending)
{
    static const char *const names[ENDINGS] = {NULL, "finished", "stopped", "failed"};
    return names[ending];
}

const char *kept_reason_name(enum kept_reason reason)
{
    static const char *const names[KEPT_REASONS] = {"start", "inf",  "nan", "failure",
                                                    "crash", "hang", "end"};
    return names[reason];
}

char *process_text(const struct process *process)
{
    return process->executor
               ? g_strdup_printf("executor %s on %s", process->executor, process->host)
               : g_strdup_printf("pid %" PRId64 " on %s", process->pid, process->host);
}

bool loss_takes_data(const struct loss *loss)
{
    return !g_str_equal(loss->kind, LOSS_STACKS) && !g_str_equal(loss->kind, LOSS_CALLS) &&
           !g_str_equal(loss->kind, LOSS_MEMORY);
}

char *loss_text(const struct loss *loss)
{
    GString *text = g_string_new(loss->message);
    if (loss->count)
        g_string_append_printf(text, ": %" PRId64, loss->count);
    if (loss->op != NO_OP)
        g_string_append_printf(text, ", first at op %" PRId64, loss->op);
    return g_string_free(text, FALSE);
}

const char *run_cut_short(const struct run *run)
{
    static const char *const reasons[ENDINGS] = {
        [ENDING_NONE] = "it was cut short, as when the recorder is killed or the disk fills",
        [ENDING_STOPPED] = "it was stopped while the program ran on",
        [ENDING_FAILED] = "it was cut short by an error of the recorder",
    };
    return run->is_live ? "it is still being written" : reasons[run->ending];
}

const char *run_setting(const struct run *run, const char *name)
{
    for (guint i = 0; i < run->environment->len; i++)
        if (g_str_equal(g_array_index(run->environment, struct setting, i).name, name))
            return g_array_index(run->environment, struct setting, i).value;
    return NULL;
}

bool run_may_have_values(const struct run *run)
{
    return g_str_equal(run_setting(run, "--values") ?: "full", "full");
}
