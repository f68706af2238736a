#include "reports/common/warning_text.h"

#include "analysis/ops/broadcast.h"
#include "analysis/ops/semantics.h"
#include "base/text.h"
#include "reports/common/health_text.h"
#include "reports/common/incident_text.h"
#include "reports/common/memory_text.h"
#include "reports/common/parameter_text.h"

#include <inttypes.h>

enum { SHOWN_INPUTS = 4, SHOWN_NUMBERS = 8 };

/* "input 1, float32 [3,4]". */
static void append_array(GString *out, const struct op *op, enum side side, unsigned position)
{
    const struct layout *layout = op->arrays[side][position].layout;
    g_string_append_printf(out, "%s %u, %s ", side_noun(side), position, layout->dtype->name);
    layout_append_list(out, layout->shape, layout->rank);
}

/* How many NaNs and Infs there are, and the first. */
static void append_origin(GString *out, struct log_reader *reader, const struct op *op,
                          enum side side, const struct nonfinite_origin *origin)
{
    const struct array *array = &op->arrays[side][origin->position];
    struct content content = {0};
    log_reader_content(reader, array, &content);
    const struct summary *summary = &content.summary;
    g_autofree char *nans = text_count(summary->nan, "NaN");
    g_autofree char *infs = text_count(summary->inf, "Inf");
    g_string_append_printf(out, "%s%s%s in ", summary->nan ? nans : "",
                           summary->nan && summary->inf ? " and " : "", summary->inf ? infs : "");
    append_array(out, op, side, origin->position);

    struct elements elements;
    g_autofree void *values =
        origin->element == NOWHERE ? NULL : log_reader_values(reader, array, &elements);
    if (!values)
        return;
    g_string_append(out, array->layout->rank ? ": element " : ": it");
    if (array->layout->rank)
        layout_append_coordinates(out, array->layout, origin->element);
    g_autofree char *parameter = parameter_text(reader, op, array, origin->element);
    if (parameter)
        g_string_append_printf(out, ", %s,", parameter);
    elements_append_text(g_string_append(out, " is "), &elements, origin->element);
}

static void append_operand(GString *out, struct log_reader *reader, const struct array *input,
                           int64_t index)
{
    struct content content;
    if (!log_reader_content(reader, input, &content)) {
        g_string_append(out, " is not in the log");
        return;
    }
    const struct summary *summary = &content.summary;
    struct elements elements;
    g_autofree void *values =
        index == NOWHERE ? NULL : log_reader_elements(reader, input->layout, &content, &elements);
    if (values) {
        g_string_append(out, input->layout->length == 1 ? " is " : " has ");
        elements_append_text(out, &elements, index);
        g_string_append(out, input->layout->length == 1 ? "" : " there");
    } else if (summary->has_numbers) {
        number_append_text(g_string_append(out, " ranges from "), summary->min,
                           input->layout->dtype);
        number_append_text(g_string_append(out, " to "), summary->max, input->layout->dtype);
        if (summary->inf)
            g_string_append_printf(out, " and has %" G_GINT64_FORMAT " Inf", summary->inf);
    } else {
        g_string_append(out, " holds no finite number");
    }
}

static void append_operands(GString *out, struct log_reader *reader, const struct op *op,
                            const struct layout *output, int64_t index)
{
    unsigned shown = 0;
    for (unsigned i = 0; i < op->counts[INPUTS] && shown < SHOWN_INPUTS; i++) {
        const struct array *input = &op->arrays[INPUTS][i];
        if (!input->layout || semantics_reading(op, i) != READS)
            continue;
        g_string_append_printf(out, "%s input %u", shown++ ? "," : ";", i);
        append_operand(out, reader, input, broadcast_index(op, i, output, index));
    }
    g_autoptr(GString) arguments = g_string_new(NULL);
    op_append_arguments(arguments, op, SHOWN_NUMBERS);
    if (arguments->len)
        g_string_append_printf(out, "; its arguments are%s", arguments->str);
}

static void word_made(GString *out, struct log_reader *reader, const struct op *op,
                      const struct warning *warning)
{
    const struct nonfinite_origin *origin = &warning->origin;
    append_origin(g_string_append(out, "makes "), reader, op, OUTPUTS, origin);
    append_operands(out, reader, op, op->arrays[OUTPUTS][origin->position].layout, origin->element);
}

static void word_received(GString *out, struct log_reader *reader, const struct op *op,
                          const struct warning *warning)
{
    static const char *const senders[] = {
        [SENDER_JAVA] = "Java",
        [SENDER_JAVA_OR_COPY] = "Java, perhaps as a copy of what an earlier op made",
        [SENDER_JAVA_OR_UNSEEN_OP] = "Java or from an op that the log does not show",
    };
    append_origin(g_string_append(out, "is the first to receive "), reader, op, INPUTS,
                  &warning->origin);
    g_string_append_printf(out, ", from %s", senders[warning->origin.sender]);
}

static void word_view(GString *out, const struct op *op, const struct overrun *overrun)
{
    const struct array *array = &op->arrays[overrun->side][overrun->position];
    const struct layout *layout = array->layout;
    int64_t size = (int64_t)layout->dtype->size;
    append_array(out, op, overrun->side, overrun->position);
    layout_append_list(g_string_append(out, " with strides "), layout->strides, layout->rank);
    if (array->start)
        g_string_append_printf(out, " from element %" PRId64, array->start / size);
    g_string_append_printf(out, ", reaches element %" PRId64 " of a buffer that holds %" PRIu64,
                           overrun->element, array->buffer_bytes / size);
}

static void word_index(GString *out, const struct op *op, const struct bad_index *bad)
{
    g_string_append(out, "the index ");
    if (bad->count)
        elements_append_text(out, &(struct elements){bad->dtype, 1, bad->value, bad->dtype->size},
                             0);
    if (!bad->count) {
        g_string_append_printf(out, "%.0f in input %d", bad->extreme, bad->input);
    } else if (bad->input < 0) {
        g_string_append(out, " among the arguments");
    } else {
        layout_append_coordinates(g_string_append(out, " at "),
                                  op->arrays[INPUTS][bad->input].layout, (int64_t)bad->element);
        g_string_append_printf(out, " of input %d", bad->input);
    }
    g_string_append(out, " is out of range: ");
    if (bad->axis < 0)
        g_string_append_printf(out, "there are %" PRId64 " to choose from", bad->size);
    else
        g_string_append_printf(out, "axis %d has the size %" PRId64, bad->axis, bad->size);
    if (bad->wrong > 1)
        g_string_append_printf(out, "; %zu of the %zu indexes are wrong", bad->wrong, bad->count);
}

static char *message_of_ending(struct log_reader *reader, const struct op *op)
{
    const GPtrArray *snapshots = log_reader_snapshots(reader, op->id);
    g_autofree char *stale = memory_stale_note(reader, op);
    g_autofree char *function =
        snapshots && op->status == OP_CRASHED
            ? incident_function_text(snapshots->pdata[snapshots_latest(snapshots)])
            : NULL;
    return g_strconcat(op->error ?: "libnd4j gave no reason", function ?: "", stale, NULL);
}

static char *message_of_stray_crash(const struct snapshot *crash)
{
    g_autofree char *signal = snapshot_signal_text(crash);
    g_autofree char *function = incident_function_text(crash);
    return g_strconcat(signal, function,
                       crash->is_worker ? "; no one op could be tied to it" : ", outside any op",
                       NULL);
}

static char *message_of_op(struct log_reader *reader, const struct op *op,
                           const struct warning *warning)
{
    if (warning->trouble == TROUBLE_ENDING)
        return message_of_ending(reader, op);
    if (warning->trouble == TROUBLE_HANG)
        return incident_hang_text(op, log_reader_snapshots(reader, op->id));
    char *message = health_message(reader, op, warning);
    if (message)
        return message;
    GString *out = g_string_new(NULL);
    if (warning->trouble == TROUBLE_VIEW)
        word_view(out, op, &warning->overrun);
    else if (warning->trouble == TROUBLE_INDEX)
        word_index(out, op, &warning->bad_index);
    else if (warning->trouble == TROUBLE_MADE)
        word_made(out, reader, op, warning);
    else
        word_received(out, reader, op, warning);
    return g_string_free(out, FALSE);
}

char *warning_message(struct log_reader *reader, const struct warning *warning)
{
    const struct run *run = log_reader_run(reader);
    if (warning->trouble == TROUBLE_CUT_SHORT)
        return g_strconcat("the log may end before the run did: ", run_cut_short(run), NULL);
    if (warning->trouble == TROUBLE_LOSS)
        return loss_text(&g_array_index(run->losses, struct loss, warning->index));
    if (warning->trouble == TROUBLE_STRAY_CRASH)
        return message_of_stray_crash(log_reader_snapshots(reader, NO_OP)->pdata[warning->index]);
    g_autoptr(Op) op = log_reader_op(reader, warning->op);
    return memory_message(reader, op, warning)
               ?: op ? message_of_op(reader, op, warning)
                     : g_strdup("its op cannot be read from the log");
}

char *warning_text(struct log_reader *reader, const struct warning *warning)
{
    g_autoptr(Op) op = warning->kind == WARNING_LOST ? NULL : log_reader_op(reader, warning->op);
    struct op_header header = op ? op_header_of(op) : (struct op_header){0};
    g_autofree char *where = op ? op_header_text(&header) : NULL;
    g_autofree char *message = warning_message(reader, warning);
    g_autofree char *repeats = text_count(warning->repeats, "more time");
    g_autofree char *tail = warning->repeats ? g_strdup_printf(" (and %s)", repeats) : NULL;
    return g_strconcat(where ?: "", where ? ": " : "", message, tail, NULL);
}
