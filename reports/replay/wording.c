#include "reports/replay/wording.h"

#include "base/units.h"
#include "reports/common/parameter_text.h"

const char *replay_library_name(const struct survey *survey, const struct native_library *library)
{
    for (guint i = 0; i < survey->libraries->len; i++) {
        const struct native_library *other = survey->libraries->pdata[i];
        if (other != library && other->release == library->release)
            return library->given;
    }
    return library->release->name;
}

static char *condition_of(const struct op *op, const struct deviation *deviation,
                          const char *library)
{
    switch (deviation->check) {
    case CHECK_REPEAT:
        return g_strdup("when it is run again");
    case CHECK_LAYOUT:
        return g_strdup(op->counts[INPUTS] == 1 && deviation->reply.outcome == OUTCOME_RETURNED
                            ? "when its input is contiguous"
                            : "when its arrays are contiguous");
    case CHECK_PRECISION:
        return g_strdup("in float64");
    case CHECK_THREADS:
        return g_strdup_printf("on %d thread%s", deviation->threads[1],
                               deviation->threads[1] == 1 ? "" : "s");
    case CHECK_UNWRITTEN:
        return g_strdup("when its output held something else first");
    default:
        return g_strconcat("on ", library, NULL);
    }
}

static const char *const meanings[CHECKS] = {
    [CHECK_REPEAT] = ": it depends on something besides its arrays and arguments",
    [CHECK_LAYOUT] = ": it ignores strides",
    [CHECK_PRECISION] = ": it loses more than rounding explains",
    [CHECK_THREADS] = ": it depends on how its work is split",
    [CHECK_UNWRITTEN] = ": it leaves elements unwritten, or adds to them",
    [CHECK_RELEASE] = "",
};

char *replay_deviation_text(const struct op *op, const struct deviation *deviation,
                            const char *library)
{
    g_autofree char *when = condition_of(op, deviation, library);
    g_autofree char *time = units_format_time(deviation->reply.duration_ns);
    const char *text = deviation->reply.text;
    switch (deviation->reply.outcome) {
    case OUTCOME_FAILED:
        return g_strdup_printf("fails %s%s%s", when, *text ? ": " : "", text);
    case OUTCOME_ABSENT:
        return g_strdup_printf("does not exist in %s", library);
    case OUTCOME_CRASHED:
        return g_strdup_printf("crashes %s, with %s", when, text);
    case OUTCOME_TIMED_OUT:
        return g_strdup_printf("does not return within %s %s", time, when);
    default:
        if (op->status != OP_OK)
            return g_strdup_printf("returns %s, though it %s when it was recorded%s", when,
                                   op_status_name(op->status), meanings[deviation->check]);
        return g_strdup_printf("gives another result %s%s", when, meanings[deviation->check]);
    }
}

char *replay_element_text(struct log_reader *reader, const struct op *op,
                          const struct deviation *deviation, const char *library)
{
    static const char *const conditions[CHECKS] = {[CHECK_REPEAT] = "when run again",
                                                   [CHECK_LAYOUT] = "when contiguous",
                                                   [CHECK_UNWRITTEN] = "over other contents"};
    const struct change *change = &deviation->change;
    const struct array *output = change->is_past ? &op->arrays[OUTPUTS][change->position] : NULL;
    if (!output || !output->layout->dtype->widen)
        return NULL;
    GString *text = g_string_new(NULL);
    layout_append_coordinates(text, output->layout, change->worst);
    g_autofree char *parameter = parameter_text(reader, op, output, change->worst);
    if (parameter)
        g_string_append_printf(text, ", %s,", parameter);
    g_autofree char *when = condition_of(op, deviation, library);
    number_append_text(g_string_append(text, " is "), change->values[0], output->layout->dtype);
    g_string_append(text,
                    deviation->check == CHECK_UNWRITTEN ? " over zeros and " : " as recorded and ");
    number_append_text(text, change->values[1], output->layout->dtype);
    g_string_append_printf(text, " %s", conditions[deviation->check] ?: when);
    return g_string_free(text, FALSE);
}

const char *replay_outcome_name(enum outcome outcome)
{
    static const char *const names[OUTCOMES] = {[OUTCOME_RETURNED] = "returned",
                                                [OUTCOME_FAILED] = "failed",
                                                [OUTCOME_ABSENT] = "absent",
                                                [OUTCOME_CRASHED] = "crashed",
                                                [OUTCOME_TIMED_OUT] = "timed_out"};
    return names[outcome];
}

static const struct {
    const char *name, *text;
} skips[SKIPS] = {
    [SKIP_NO_VALUES] =
        {"no_values",
         "the log lacks their values; record with --values full, or a larger --budget"},
    [SKIP_PARTIAL] = {"partial", "some of their arguments or arrays were lost"},
    [SKIP_UNSEEN_NUMBERS] = {"unseen_numbers",
                             "BLAS takes or returns numbers that cannot be recorded"},
    [SKIP_UNKNOWN_CALL] = {"unknown_call", "the log does not tell all of how they were called"},
    [SKIP_NO_OUTPUTS] = {"no_outputs",
                         "they never ended, so the log lacks the shapes of their outputs"},
    [SKIP_TOO_LARGE] = {"too_large",
                        "their arrays span 64 GiB or more, or more than fits in memory"},
    [SKIP_NO_LIBRARY] = {"no_library",
                         "the libnd4j that ran them is not at hand; name one with --on"},
    [SKIP_REPEATED_TROUBLE] = {"repeated_trouble",
                               "three others of their name have crashed or hung"},
};

const char *replay_skip_name(enum skip reason)
{
    return skips[reason].name;
}

const char *replay_skip_text(enum skip reason)
{
    return skips[reason].text;
}
