/* The pass that a thread is in: which of its ops tell something. Private to this folder. */
#pragma once

#include "analysis/training/roles.h"

/* The latest op of one role. */
struct gradient_write {
    const struct role *role;
    int64_t op;
};

/* Each id may be NO_OP. */
struct visit {
    const struct scope *scope;
    int64_t forward_ops, last_forward;
    int64_t squash_op;
    enum squasher squasher;
    int64_t updater_op, update_op; /* of a SameDiff variable */
    GArray *gradient_writes;
    bool has_labels;
};

struct open_pass {
    const struct process *process;
    int64_t iteration, first_op;
    const struct stack *first_stack;
    bool is_inference, has_updated;
    GArray *visits;
    GHashTable *numbers; /* of visits, from 1, by their names */
    guint current;
    int64_t update_op; /* of a network's flat vector */
    GArray *loss_ops;  /* of int64_t */
    enum loss_part loss_part;
    GArray *labels;
};

struct open_pass *open_pass_new(void);
void open_pass_free(struct open_pass *pass);
/* Makes it empty, for an op that is to be its first. */
void open_pass_restart(struct open_pass *pass, const struct op_header *op);
/* Whether an op with a scope belongs to the next pass. */
bool open_pass_ends_before(const struct open_pass *pass, const struct op_header *op);
void open_pass_add(struct open_pass *pass, const struct op_header *op, const struct role *role);
