/* How often, and for how long, each op ran from each place in one run. */
#pragma once

#include "analysis/load/loaded_op.h"

struct op_total {
    const struct thread *thread;
    const struct stack *stack;
    const char *name;
    const struct scope *scope;
    const struct stack *partner; /* the stack of the first of them that has a partner */
    int64_t calls, first_id, last_id;
    /*
     * Some ops hand all their work to libnd4j's workers and sleep, so the time that an op slept
     * stands in for the workers' own, which is not recorded.
     */
    int64_t cpu_ns;
};

/* A set of struct op_total. */
GHashTable *op_totals_new(void);
void op_totals_add(GHashTable *totals, const struct op *op, const struct op *partner);
