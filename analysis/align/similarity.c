#include "analysis/align/similarity.h"

#include "analysis/ops/semantics.h"

#include <math.h>

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

uint32_t similarity_key(const struct op *op)
{
    uint64_t key = mix(0, (uintptr_t)op->name);
    for (unsigned i = 0; i < op->counts[INPUTS]; i++) {
        const struct layout *layout = op->arrays[INPUTS][i].layout;
        key = mix(key, layout ? (uintptr_t)layout->dtype : 0);
        for (int d = 0; layout && d < layout->rank; d++)
            key = layout->shape[d] == 1 ? key : mix(key, layout->shape[d]);
    }
    return key;
}

double similarity_of_arrays(struct trace *const traces[RUNS], const struct array *a,
                            const struct array *b)
{
    const struct fingerprint *x = trace_fingerprint(traces[A], a),
                             *y = trace_fingerprint(traces[B], b);
    if (!x || !y || hash_equal(&x->hash, &y->hash))
        return 0;
    double norm = MAX(x->l2, y->l2);
    if (!(norm > 0 && isfinite(norm)) || a->layout->length != b->layout->length)
        return 1;
    double x_share = x->l2 / norm, y_share = y->l2 / norm;
    double first = x->halves[0] * x_share - y->halves[0] * y_share;
    double second = x->halves[1] * x_share - y->halves[1] * y_share;
    return fmax(fabs(x_share - y_share), sqrt(first * first + second * second));
}

double similarity_of_side(struct trace *const traces[RUNS], const struct op *a, const struct op *b,
                          enum side side)
{
    double apart = 0;
    for (unsigned i = 0; i < MIN(a->counts[side], b->counts[side]); i++) {
        double array = similarity_of_arrays(traces, &a->arrays[side][i], &b->arrays[side][i]);
        if (array > apart &&
            (side == INPUTS ? semantics_reading(a, i) == READS : semantics_writes(a)))
            apart = array;
    }
    return apart;
}

double similarity_of_ops(struct trace *const traces[RUNS], const struct op *a, const struct op *b)
{
    return fmax(similarity_of_side(traces, a, b, INPUTS),
                similarity_of_side(traces, a, b, OUTPUTS));
}

static bool same_method(const struct frame *a, const struct frame *b)
{
    return a && b ? a->class_name == b->class_name && a->method == b->method : a == b;
}

bool similarity_same_path(const struct op *a, const struct op *b)
{
    if (!a->stack || !b->stack || !same_method(stack_site(a->stack), stack_site(b->stack)))
        return false;
    for (int depth = 0;; depth++) {
        const struct frame *frame = stack_frame(a->stack, a->stack->caller + depth);
        if (!same_method(frame, stack_frame(b->stack, b->stack->caller + depth)))
            return false;
        if (!frame)
            return true;
    }
}
