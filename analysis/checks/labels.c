/* Labels that do not fit their loss. */
#include "analysis/checks/check.h"

#include <math.h>

#define SLACK 0.01
/* Scaled labels may overshoot an activation's range a little, and do no harm. */
#define ACTIVATION_SLACK 0.5

static const struct {
    double least, most;
} ranges[LABEL_RULES] = {
    [LABELS_DISTRIBUTIONS] = {0, 1}, [LABELS_PROBABILITIES] = {0, 1}, [LABELS_SIGNS] = {-1, 1},
    [LABELS_COUNTS] = {0, INFINITY}, [LABELS_WITHIN_ONE] = {-1, 1},
};

/* A row of zeros stands for no label, as under a mask. Returns a sum that is neither 0 nor 1, or 1.
 */
static double odd_row_sum(struct log_reader *reader, const struct array *array,
                          const struct summary *summary, bool reads_values)
{
    const struct layout *layout = array->layout;
    int64_t width = layout->rank ? layout->shape[layout->rank - 1] : 1;
    double mean_sum = summary->mean * (double)width;
    struct elements elements;
    g_autofree void *values =
        reads_values || fabs(mean_sum - 1) * (double)layout->length > SLACK * (double)width
            ? log_reader_values(reader, array, &elements)
            : NULL;
    /* Without values, masked rows could explain a low mean; but hardly that of one label a row. */
    bool has_one_size =
        fabs(summary->l2 * summary->l2 / (summary->max * summary->mean * (double)layout->length) -
             1) < SLACK;
    if (!values && has_one_size && fabs(mean_sum - summary->max) < SLACK)
        return mean_sum;
    if (!values)
        return fmax(mean_sum, 1);
    double sum = 0;
    for (int64_t i = 0; i < layout->length; i++) {
        sum = (i % width ? sum : 0) + elements_number(&elements, i);
        if ((i + 1) % width == 0 && sum != 0 && fabs(sum - 1) > SLACK)
            return sum;
    }
    return 1;
}

static bool find_misfit(struct log_reader *reader, const struct labels *labels, bool reads_values,
                        struct misfit *misfit)
{
    struct array array;
    struct summary summary;
    if (!scan_operand(reader, labels->op, INPUTS, labels->position, &array, &summary) ||
        !summary.has_numbers || summary.nan || summary.inf)
        return false;
    *misfit = (struct misfit){*labels, summary.min, summary.max, 1};
    if (labels->rule == LABELS_DISTRIBUTIONS)
        misfit->row_sum = odd_row_sum(reader, &array, &summary, reads_values);
    double slack = labels->is_of_activation ? ACTIVATION_SLACK : SLACK;
    return summary.min < ranges[labels->rule].least - slack ||
           summary.max > ranges[labels->rule].most + slack || fabs(misfit->row_sum - 1) > SLACK ||
           (labels->rule == LABELS_SIGNS && summary.min == 0 && summary.max > 0);
}

void check_labels(struct check *check, const struct model *model)
{
    for (guint i = 0; i < model->labels->len && check_has_time(check); i++) {
        const struct labels *labels = &g_array_index(model->labels, struct labels, i);
        struct warning warning = {.kind = WARNING_LABELS, .trouble = TROUBLE_MISFIT};
        g_autoptr(Op) op = find_misfit(check->reader, labels, i == 0, &warning.misfit)
                               ? log_reader_op(check->reader, labels->op)
                               : NULL;
        if (op && !check_is_repeat(check, op, "labels"))
            check_report(check, op, "labels", warning);
    }
}
