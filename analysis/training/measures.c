#include "analysis/training/measures.h"

#include <math.h>

/* The spread of inputs at which all but a few results are at the function's ends. */
static const double saturating_spreads[] = {
    [SQUASHER_SOFTMAX] = 20, [SQUASHER_SIGMOID] = 15, [SQUASHER_TANH] = 7.5};

struct seen {
    struct array array;
    struct summary summary;
    double length;
};

static bool see(struct log_reader *reader, int64_t op, enum side side, unsigned position,
                struct seen *seen)
{
    bool is_there = op != NO_OP &&
                    scan_operand(reader, op, side, position, &seen->array, &seen->summary) &&
                    seen->array.content && seen->array.layout->length;
    seen->length = is_there ? (double)seen->array.layout->length : 0;
    return is_there;
}

static double norm_of(const struct seen *seen)
{
    return seen->summary.nan ? NAN : seen->summary.inf ? INFINITY : seen->summary.l2;
}

static double mean_square_of(const struct seen *seen)
{
    return norm_of(seen) * norm_of(seen) / seen->length;
}

static void add_norm(struct measure *sum, int64_t op, double norm)
{
    *sum = (struct measure){MAX(sum->op, op), hypot(sum->value, norm)};
}

static struct squashing measure_squashing(struct log_reader *reader, const struct visit *visit)
{
    struct seen in, out;
    if (!see(reader, visit->squash_op, OUTPUTS, 0, &out))
        return (struct squashing){NO_OP, 0, 0};
    double square = mean_square_of(&out), mean = out.summary.mean;
    struct squashing squashing = {visit->squash_op,
                                  (float)(visit->squasher == SQUASHER_SOFTMAX ? square / mean
                                          : visit->squasher == SQUASHER_TANH
                                              ? square
                                              : 1 - 4 * (mean - square)),
                                  0};
    if (squashing.ends < 0.5 || !see(reader, visit->squash_op, INPUTS, 0, &in))
        return squashing;
    /* A softmax does not mind where its inputs are centred. */
    double centre = visit->squasher == SQUASHER_SOFTMAX ? in.summary.mean : 0;
    squashing.drive = (float)(sqrt(fmax(0, mean_square_of(&in) - centre * centre)) /
                              saturating_spreads[visit->squasher]);
    return squashing;
}

/* Of the writes to one parameter, the last counts. */
static struct measure measure_gradient(struct log_reader *reader, const GArray *writes)
{
    struct measure gradient = NOT_MEASURED;
    g_autoptr(GHashTable) addresses = g_hash_table_new(NULL, NULL);
    for (guint i = writes->len; i-- > 0;) {
        const struct gradient_write *write = &g_array_index(writes, struct gradient_write, i);
        struct seen seen;
        for (unsigned rest = write->role->gradients; rest; rest &= rest - 1)
            if (see(reader, write->op, OUTPUTS, __builtin_ctz(rest), &seen) &&
                g_hash_table_add(addresses, GSIZE_TO_POINTER(seen.array.buffer + seen.array.start)))
                add_norm(&gradient, write->op, norm_of(&seen));
    }
    return gradient;
}

static bool has_two_axes(const struct layout *layout)
{
    int axes = 0;
    for (int i = 0; i < layout->rank; i++)
        axes += layout->shape[i] > 1;
    return axes > 1;
}

struct layer_pass measure_layer(struct log_reader *reader, const struct visit *visit,
                                bool *is_matrix)
{
    struct layer_pass layer = {NOT_MEASURED, NOT_MEASURED, NOT_MEASURED,
                               measure_squashing(reader, visit), 0};
    struct seen seen, update;
    if (see(reader, visit->last_forward, OUTPUTS, 0, &seen)) {
        layer.output = (struct measure){visit->last_forward, norm_of(&seen) / sqrt(seen.length)};
        layer.outputs = seen.array.layout->length;
    }
    if (visit->gradient_writes)
        layer.gradient = measure_gradient(reader, visit->gradient_writes);
    if (see(reader, visit->updater_op, INPUTS, 0, &seen)) {
        layer.gradient = (struct measure){visit->updater_op, norm_of(&seen)};
        *is_matrix = has_two_axes(seen.array.layout);
    }
    if (see(reader, visit->update_op, INPUTS, 0, &seen) &&
        see(reader, visit->update_op, INPUTS, 1, &update))
        layer.update = (struct measure){visit->update_op, norm_of(&update) / norm_of(&seen)};
    return layer;
}

static struct measure measure_loss(struct log_reader *reader, const struct open_pass *pass)
{
    struct measure loss = NOT_MEASURED;
    bool is_gradient = pass->loss_part == LOSS_PART_GRADIENT;
    for (guint i = 0; i < pass->loss_ops->len; i++) {
        int64_t op = g_array_index(pass->loss_ops, int64_t, i);
        struct seen result, input;
        if (!see(reader, op, OUTPUTS, is_gradient, &result) || result.length != 1 ||
            !see(reader, op, INPUTS, is_gradient, &input))
            return NOT_MEASURED;
        const struct layout *scores = input.array.layout;
        double factor = is_gradient ? input.summary.mean
                        : pass->loss_part == LOSS_PART_SUM && scores->rank
                            ? 1 / (double)scores->shape[0]
                            : 1;
        loss = (struct measure){op, loss.value + norm_of(&result) * factor};
    }
    return loss;
}

static void measure_update(struct log_reader *reader, int64_t op, struct model_pass *pass,
                           uint64_t *parameters)
{
    struct seen weights = {0}, update;
    if (see(reader, op, INPUTS, 0, &weights) && see(reader, op, INPUTS, 1, &update)) {
        add_norm(&pass->weights, op, norm_of(&weights));
        add_norm(&pass->update, op, norm_of(&update));
    }
    *parameters = weights.array.buffer ?: *parameters;
}

struct model_pass measure_pass(struct log_reader *reader, const struct open_pass *pass,
                               const struct layer_pass *layers, uint64_t *parameters)
{
    struct model_pass measured = {pass->iteration, pass->first_op, measure_loss(reader, pass),
                                  NOT_MEASURED,    NOT_MEASURED,   NOT_MEASURED};
    *parameters = 0;
    measure_update(reader, pass->update_op, &measured, parameters);
    for (guint i = 0; i < pass->visits->len; i++) {
        add_norm(&measured.gradient, layers[i].gradient.op, layers[i].gradient.value);
        measure_update(reader, g_array_index(pass->visits, struct visit, i).update_op, &measured,
                       parameters);
    }
    return measured;
}
