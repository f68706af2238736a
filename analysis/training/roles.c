#include "analysis/training/roles.h"

#include "analysis/ops/semantics.h"

#define LOSS_PACKAGE "org.nd4j.linalg.lossfunctions.impl."

/* The first op of that name in that method has the labels as its second input. */
static const struct {
    const char *class_name, *method, *op;
    enum label_rule rule;
} network_losses[] = {
    {"LossMCXENT", "scoreArray", "multiply", LABELS_DISTRIBUTIONS},
    {"LossBinaryXENT", "scoreArray", "multiply", LABELS_PROBABILITIES},
    {"LossHinge", "scoreArray", "multiply", LABELS_SIGNS},
    {"LossSquaredHinge", "scoreArray", "multiply", LABELS_SIGNS},
    {"LossPoisson", "scoreArray", "multiply", LABELS_COUNTS},
    {"LossL2", "computeGradient", "subtract", LABELS_ANY},
    {"LossL1", "computeGradient", "subtract", LABELS_ANY},
};

/* Each takes predictions, weights and labels, and so does the op of its name with "_grad". */
static const struct {
    const char *op;
    enum label_rule rule;
} graph_losses[] = {
    {"softmax_cross_entropy_loss", LABELS_DISTRIBUTIONS},
    {"sigm_cross_entropy_loss", LABELS_PROBABILITIES},
    {"log_loss", LABELS_PROBABILITIES},
    {"hinge_loss", LABELS_PROBABILITIES},
    {"mean_sqerr_loss", LABELS_ANY},
    {"absolute_difference_loss", LABELS_ANY},
    {"huber_loss", LABELS_ANY},
    {"cosine_distance_loss", LABELS_ANY},
};

static const char *const squashers[] = {
    [SQUASHER_SOFTMAX] = "softmax", [SQUASHER_SIGMOID] = "sigmoid", [SQUASHER_TANH] = "tanh"};

/* Batch normalisation keeps its running statistics among its parameters. */
static const char *const statistics[] = {"mean", "var", "log10stdev", NULL};

/* The innermost frame of a loss function, unless the op is its activation's. */
static const struct frame *loss_frame(const struct stack *stack)
{
    const struct frame *frame;
    for (int depth = 0; (frame = stack_frame(stack, depth)); depth++)
        if (g_str_has_prefix(frame->class_name, LOSS_PACKAGE) ||
            g_str_has_prefix(frame->class_name, "org.nd4j.linalg.activations."))
            break;
    return frame && g_str_has_prefix(frame->class_name, LOSS_PACKAGE) ? frame : NULL;
}

static void find_loss(const struct op_header *op, struct role *role)
{
    const struct frame *frame = loss_frame(op->stack);
    if (frame && g_str_equal(frame->method, "computeScore") && g_str_equal(op->name, "reduce_sum"))
        role->loss_part = LOSS_PART_SUM;
    for (size_t i = 0; frame && i < G_N_ELEMENTS(network_losses); i++) {
        if (g_str_equal(frame->class_name + strlen(LOSS_PACKAGE), network_losses[i].class_name) &&
            g_str_equal(frame->method, network_losses[i].method) &&
            g_str_equal(op->name, network_losses[i].op))
            *role = (struct role){
                .takes_labels = true, .labels_position = 1, .label_rule = network_losses[i].rule};
    }
    for (size_t i = 0; i < G_N_ELEMENTS(graph_losses); i++) {
        const char *rest = g_str_has_prefix(op->name, graph_losses[i].op)
                               ? op->name + strlen(graph_losses[i].op)
                               : NULL;
        if (rest && (!*rest || g_str_equal(rest, "_grad")))
            *role = (struct role){.loss_part = *rest ? LOSS_PART_GRADIENT : LOSS_PART_WHOLE,
                                  .takes_labels = graph_losses[i].rule,
                                  .labels_position = 2,
                                  .label_rule = graph_losses[i].rule};
    }
}

static bool is_gradient(struct log_reader *reader, const struct op *op, const struct array *array)
{
    g_autoptr(GArray) all = log_reader_parameters(reader, op, array);
    for (guint i = 0; i < all->len; i++) {
        const struct parameter *parameter = &g_array_index(all, struct parameter, i);
        if (parameter_element_at(parameter, array->buffer + array->start) >= 0)
            return parameter->is_gradient && !g_strv_contains(statistics, parameter->name);
    }
    return false;
}

struct role role_of(struct log_reader *reader, const struct op_header *op)
{
    struct role role = {0};
    find_loss(op, &role);
    for (enum squasher squasher = SQUASHER_SOFTMAX; squasher < G_N_ELEMENTS(squashers); squasher++)
        role.squasher = g_str_equal(op->name, squashers[squasher]) ? squasher : role.squasher;
    role.is_activation = semantics_of(op->name)->traits & TRAIT_ACTIVATES;
    role.takes_gradient = semantics_of(op->name)->traits & TRAIT_UPDATES;
    role.applies_update = g_str_equal(op->name, "subtract");
    g_autoptr(Op) whole = op->scope->phase == PHASE_BACKWARD && op->scope->layer
                              ? log_reader_op(reader, op->id)
                              : NULL;
    for (unsigned i = 0; whole && i < MIN(whole->counts[OUTPUTS], 32); i++)
        role.gradients |= (unsigned)is_gradient(reader, whole, &whole->arrays[OUTPUTS][i]) << i;
    return role;
}
