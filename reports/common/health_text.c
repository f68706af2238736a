#include "reports/common/health_text.h"

#include "analysis/ops/semantics.h"
#include "reports/common/scope_text.h"

#include <inttypes.h>
#include <math.h>

static void word_growth(GString *out, const struct growth *growth)
{
    static const char *const subjects[GROWINGS] = {[GROWING_LOSS] = "the loss",
                                                   [GROWING_GRADIENT] = "the gradient's norm",
                                                   [GROWING_WEIGHTS] = "the weights' norm"};
    g_string_printf(out, "%s has grown from %.3g to %.3g", subjects[growth->what], growth->from,
                    growth->to);
    if (growth->since != NO_ITERATION)
        g_string_append_printf(out, " since iteration %" PRId64, growth->since);
    if (growth->from > 0)
        g_string_append_printf(out, ", by a factor of %.3g a step",
                               pow(growth->to / growth->from, 1 / (double)growth->steps));
    g_string_append(out, "; lower the learning rate, scale the inputs, or clip the gradients");
}

static char *place_of(const struct op *op)
{
    return (op ? scope_place_text(op->scope) : NULL) ?: g_strdup("a layer");
}

static void word_shrinking(GString *out, struct log_reader *reader, const struct op *op,
                           const struct shrinking *shrinking)
{
    g_autoptr(Op) top = log_reader_op(reader, shrinking->from_op);
    g_autofree char *from = place_of(top), *to = place_of(op);
    g_string_printf(out,
                    "the gradient's norm falls from %.2g in %s to %.2g in %s, through %" PRId64
                    " layers, so the first ones hardly learn; use ReLU with its weight "
                    "initialisation, batch normalisation, or fewer layers",
                    shrinking->from, from, shrinking->to, to, shrinking->layers);
}

static void append_input_range(GString *out, struct log_reader *reader, const struct op *op)
{
    struct content input;
    if (op->counts[INPUTS] && log_reader_content(reader, op->arrays[INPUTS], &input))
        g_string_append_printf(out, ": %s is given %.3g to %.3g", op->name, input.summary.min,
                               input.summary.max);
}

static void word_zeros(GString *out, struct log_reader *reader, const struct op *op)
{
    g_autofree char *place = place_of(op);
    g_string_printf(out, "%s gives only zeros from here on, so nothing before it counts or learns",
                    place);
    append_input_range(out, reader, op);
    g_string_append(out, "; check its first weights and biases, lower the learning rate, or use a "
                         "leaky ReLU");
}

static void word_ends(GString *out, struct log_reader *reader, const struct op *op,
                      const struct network_input *input)
{
    g_autofree char *place = place_of(op);
    g_string_printf(out, "%s is stuck at the ends of its activation", place);
    append_input_range(out, reader, op);
    if (input->is_known)
        g_string_append_printf(out, ", and the network's input ranges from %.3g to %.3g",
                               input->min, input->max);
    g_string_append(out, "; scale the input to about 0 to 1, and in the same way for training and "
                         "inference, or make the weights smaller");
}

static void word_misfit(GString *out, const struct misfit *misfit)
{
    static const char *const needs[LABEL_RULES] = {
        [LABELS_DISTRIBUTIONS] = ("cross-entropy needs rows from 0 to 1 that sum to 1; make them "
                                  "one-hot, or use XENT with a sigmoid for several labels a row"),
        [LABELS_PROBABILITIES] = "this loss needs them from 0 to 1; map them into that range",
        [LABELS_SIGNS] = "a hinge loss needs -1 and 1; map them to those",
        [LABELS_COUNTS] = "a Poisson loss needs counts; use another loss for negative ones",
    };
    g_string_printf(out, "the labels range from %.3g to %.3g", misfit->min, misfit->max);
    if (misfit->row_sum != 1)
        g_string_append_printf(out, " and a row sums to %.3g", misfit->row_sum);
    if (misfit->labels.is_of_activation)
        g_string_append_printf(
            out,
            ", but the layer's activation gives only %d to 1; scale them, or use "
            "the identity",
            misfit->labels.rule == LABELS_WITHIN_ONE ? -1 : 0);
    else
        g_string_append_printf(out, ", but %s", needs[misfit->labels.rule]);
}

static void word_lone_axis(GString *out, const struct op *op)
{
    const struct layout *layout = op->arrays[INPUTS]->layout;
    g_string_printf(out, "%s works along an axis of size 1 of its input ", op->name);
    layout_append_list(out, layout->shape, layout->rank);
    g_string_append(out, ", so its result is the same whatever that holds; ");
    g_string_append(out, semantics_of(op->name)->op_class == CLASS_PICKS
                             ? "pick another axis, or compare a single output with 0.5"
                         : semantics_of(op->name)->traits & TRAIT_NORMALISES
                             ? "pick another axis, or use a sigmoid for a single output"
                             : "pick another axis");
}

char *health_message(struct log_reader *reader, const struct op *op, const struct warning *warning)
{
    GString *out = g_string_new(NULL);
    if (warning->trouble == TROUBLE_GROWTH)
        word_growth(out, &warning->growth);
    else if (warning->trouble == TROUBLE_SHRINKING)
        word_shrinking(out, reader, op, &warning->shrinking);
    else if (warning->trouble == TROUBLE_ZEROS)
        word_zeros(out, reader, op);
    else if (warning->trouble == TROUBLE_ENDS)
        word_ends(out, reader, op, &warning->network_input);
    else if (warning->trouble == TROUBLE_MISFIT)
        word_misfit(out, &warning->misfit);
    else if (warning->trouble == TROUBLE_LONE_AXIS)
        word_lone_axis(out, op);
    return g_string_free(out, !out->len);
}
