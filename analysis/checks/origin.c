#include "analysis/checks/origin.h"

#include "analysis/checks/check.h"
#include "analysis/ops/broadcast.h"
#include "analysis/ops/semantics.h"
#include "base/cursor.h"
#include "base/text.h"

#include <float.h>
#include <math.h>

enum { SHOWN_INPUTS = 4, SHOWN_NUMBERS = 8 };

/* Arithmetic on finite numbers gives a NaN with only its first mantissa bit set. */
static bool is_litter(const struct elements *elements, size_t index)
{
    size_t size;
    const uint8_t *element = elements_at(elements, index, &size);
    struct cursor cursor = cursor_over(element, size);
    int digits = size == sizeof(float) ? FLT_MANT_DIG : DBL_MANT_DIG;
    return size >= sizeof(float) && (cursor_uint(&cursor, size) & ((1ULL << (digits - 2)) - 1));
}

/* Says how many there are, and the first. Returns its index, or NOWHERE; *litter is the caller's
 * wish that litter be passed over, and then whether there was nothing else. */
static int64_t append_first(GString *out, struct log_reader *reader, const struct op *op,
                            enum side side, unsigned position, bool only_nan, bool *litter)
{
    const struct array *array = &op->arrays[side][position];
    struct content content = {0};
    log_reader_content(reader, array, &content);
    const struct summary *summary = &content.summary;
    g_autofree char *nans = text_count(summary->nan, "NaN");
    g_autofree char *infs = text_count(summary->inf, "Inf");
    g_string_append_printf(out, "%s%s%s in ", summary->nan ? nans : "",
                           summary->nan && summary->inf ? " and " : "", summary->inf ? infs : "");
    check_append_array(out, op, side, position);

    struct elements elements;
    g_autofree void *values = log_reader_elements(reader, array->layout, &content, &elements);
    for (size_t i = 0; values && i < elements.length; i++) {
        double number = elements_number(&elements, i);
        if (isfinite(number) || (only_nan && !isnan(number)) ||
            (*litter && is_litter(&elements, i)))
            continue;
        g_string_append(out, array->layout->rank ? ": element " : ": it");
        if (array->layout->rank)
            layout_append_place(out, array->layout, (int64_t)i);
        elements_append_text(g_string_append(out, " is "), &elements, i);
        *litter = false;
        return (int64_t)i;
    }
    *litter = *litter && values;
    return NOWHERE;
}

GString *origin_received(struct log_reader *reader, const struct op *op, unsigned position,
                         const char *source)
{
    GString *message = g_string_new("is the first to receive ");
    append_first(message, reader, op, INPUTS, position, false, &(bool){false});
    return g_string_append(g_string_append(message, ", from "), source);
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

static bool reads_inf(struct log_reader *reader, const struct op *op)
{
    struct content content;
    for (unsigned i = 0; i < op->counts[INPUTS]; i++)
        if (semantics_reading(op, i) == READS &&
            log_reader_content(reader, &op->arrays[INPUTS][i], &content) && content.summary.inf)
            return true;
    return false;
}

GString *origin_made(struct log_reader *reader, const struct op *op, unsigned position)
{
    g_autoptr(GString) message = g_string_new("makes ");
    bool litter = true;
    int64_t index =
        append_first(message, reader, op, OUTPUTS, position, reads_inf(reader, op), &litter);
    append_operands(message, reader, op, op->arrays[OUTPUTS][position].layout, index);
    return litter ? NULL : g_steal_pointer(&message);
}
