#include "analysis/judge/exemptions.h"

#include "analysis/ops/overlap.h"
#include "analysis/ops/semantics.h"

/* How many later ops are searched for the one that is given a result. */
enum { BORROWERS = 8 };

/* ND4J's methods that write into an array that they are given, and those that make the array. */
static const char *const assigners[] = {"assign",   "put",  "putRow", "putColumn",
                                        "putSlice", "copy", NULL};
static const char *const makers[] = {
    "dup",         "castTo",     "ravel",   "reshape",   "toOffsetZeroCopyHelper",
    "toFlattened", "leverageTo", "migrate", "detach",    "create",
    "ones",        "onesLike",   "zeros",   "zerosLike", "valueArrayOf",
    NULL,
};

static bool comes_through(const struct op *op, const char *const *methods)
{
    const struct frame *frame;
    for (int depth = 0; (frame = stack_frame(op->stack, depth)) &&
                        g_str_has_prefix(frame->class_name, "org.nd4j.");
         depth++)
        if (g_strv_contains(methods, frame->method))
            return true;
    return false;
}

bool exemption_makes_array(const struct op *op)
{
    return comes_through(op, makers);
}

/* Whether it writes into an array that its caller had before. */
static bool assigns(const struct op *op)
{
    return comes_through(op, assigners) && !exemption_makes_array(op);
}

int exemption_copied_input(const struct op *op)
{
    const struct array *output = op->arrays[OUTPUTS];
    const struct fingerprint *result =
        op->counts[OUTPUTS] == 1 && output->layout ? output->fingerprint : NULL;
    bool copies = semantics_of(op->name)->op_class == CLASS_COPIES;
    for (unsigned i = 0; op->counts[OUTPUTS] == 1 && output->layout && i < op->counts[INPUTS];
         i++) {
        const struct array *input = &op->arrays[INPUTS][i];
        const struct fingerprint *given = input->fingerprint;
        if (!input->layout || input->layout->length != output->layout->length ||
            semantics_reading(op, i) != READS)
            continue;
        if (result && given ? hash_equal(&result->hash, &given->hash) ||
                                  (copies && fingerprint_same_elements(result, given))
                            : copies && input->layout->dtype == output->layout->dtype)
            return (int)i;
    }
    return -1;
}

bool exemption_is_library_work(const struct alignment *alignment, const struct op *op)
{
    return alignment->between_releases && stack_is_in_library(op->stack);
}

bool exemption_lends_shape(const struct alignment *alignment, int run, const struct op *op)
{
    if (!exemption_is_library_work(alignment, op) || op->status != OP_OK || op->partial ||
        op->counts[OUTPUTS] != 1 || !view_range(op->arrays[OUTPUTS]).high)
        return false;
    const struct op *later = op;
    for (int i = 0; i < BORROWERS && (later = alignment_next_op(alignment, run, later)); i++) {
        if (!later->stack || !stack_same_call(op->stack, later->stack))
            return false;
        for (unsigned position = 0; position < later->counts[INPUTS]; position++) {
            const struct array *input = &later->arrays[INPUTS][position];
            if (view_range(input).high && view_same(input, op->arrays[OUTPUTS]))
                return semantics_of(later->name)->unread &&
                       semantics_reading(later, position) == IGNORES;
        }
    }
    return false;
}

static bool is_in_place(const struct op *op, unsigned position)
{
    const struct array *input = &op->arrays[INPUTS][position], *output = op->arrays[OUTPUTS];
    return op->counts[OUTPUTS] && view_range(input).high && view_same(input, output);
}

static bool fills_zeros(const struct op *op)
{
    const struct fingerprint *before =
        op->counts[INPUTS] && is_in_place(op, 0) ? op->arrays[INPUTS]->fingerprint : NULL;
    return before && before->l2 == 0 && !before->has_nan && !before->has_inf;
}

static bool gives_no_floats(const struct op *op)
{
    for (unsigned i = 0; i < op->counts[OUTPUTS]; i++) {
        const struct layout *layout = op->arrays[OUTPUTS][i].layout;
        if (!layout || (layout->dtype->kind == DTYPE_FLOAT && layout->length))
            return false;
    }
    return op->counts[OUTPUTS];
}

enum exemption exemption_of(const struct alignment *alignment, const struct op *op)
{
    bool is_library_work = exemption_is_library_work(alignment, op);
    if (op->status != OP_OK)
        return EXEMPT_NOT;
    int copied = exemption_copied_input(op);
    if (copied >= 0 && (is_library_work || is_in_place(op, copied) || !assigns(op)))
        return EXEMPT_COPY;
    if (semantics_of(op->name)->op_class == CLASS_FILLS &&
        (is_library_work || fills_zeros(op) || !assigns(op)))
        return EXEMPT_FILL;
    return is_library_work && gives_no_floats(op) ? EXEMPT_BOOKKEEPING : EXEMPT_NOT;
}
