#include "analysis/training/open_pass.h"

static void visit_clear(gpointer visit)
{
    g_clear_pointer(&((struct visit *)visit)->gradient_writes, g_array_unref);
}

struct open_pass *open_pass_new(void)
{
    struct open_pass pass = {.first_op = NO_OP,
                             .visits = g_array_new(FALSE, FALSE, sizeof(struct visit)),
                             .numbers = g_hash_table_new(NULL, NULL),
                             .loss_ops = g_array_new(FALSE, FALSE, sizeof(int64_t)),
                             .labels = g_array_new(FALSE, FALSE, sizeof(struct labels))};
    g_array_set_clear_func(pass.visits, visit_clear);
    return g_memdup2(&pass, sizeof pass);
}

void open_pass_free(struct open_pass *pass)
{
    g_array_unref(pass->visits);
    g_hash_table_unref(pass->numbers);
    g_array_unref(pass->loss_ops);
    g_array_unref(pass->labels);
    g_free(pass);
}

void open_pass_restart(struct open_pass *pass, const struct op_header *op)
{
    g_hash_table_remove_all(pass->numbers);
    *pass = (struct open_pass){op->thread->process,
                               op->iteration,
                               op->id,
                               op->stack,
                               .is_inference = op->scope->phase == PHASE_INFERENCE,
                               .visits = g_array_set_size(pass->visits, 0),
                               .numbers = pass->numbers,
                               .update_op = NO_OP,
                               .loss_ops = g_array_set_size(pass->loss_ops, 0),
                               .labels = g_array_set_size(pass->labels, 0)};
}

static const char *name_of(const struct scope *scope)
{
    return scope->layer ?: scope->variable;
}

static bool goes_forward(const struct scope *scope)
{
    return scope->phase == PHASE_FORWARD || scope->phase == PHASE_INFERENCE;
}

static guint number_of(const struct open_pass *pass, const struct scope *scope)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(pass->numbers, name_of(scope)));
}

bool open_pass_ends_before(const struct open_pass *pass, const struct op_header *op)
{
    if (pass->first_op == NO_OP || op->iteration != pass->iteration ||
        (op->scope->phase == PHASE_INFERENCE) != pass->is_inference)
        return true;
    return goes_forward(op->scope) &&
           (pass->has_updated || (pass->current > 1 && number_of(pass, op->scope) == 1));
}

/* NULL if the op is in nothing that is followed. */
static struct visit *visit_of(struct open_pass *pass, const struct scope *scope,
                              const struct role *role)
{
    bool is_followed =
        scope->layer || (scope->variable && (scope->phase == PHASE_UPDATER ||
                                             (goes_forward(scope) && role->is_activation)));
    if (!is_followed)
        return NULL;
    if (!(pass->current = number_of(pass, scope))) {
        struct visit visit = {scope, .last_forward = NO_OP, .squash_op = NO_OP, .updater_op = NO_OP,
                              .update_op = NO_OP};
        pass->current = g_array_append_val(pass->visits, visit)->len;
        g_hash_table_insert(pass->numbers, (gpointer)name_of(scope),
                            GUINT_TO_POINTER(pass->current));
    }
    return &g_array_index(pass->visits, struct visit, pass->current - 1);
}

static void note_gradient(struct visit *visit, const struct role *role, int64_t op)
{
    GArray *writes = visit->gradient_writes =
        visit->gradient_writes ?: g_array_new(FALSE, FALSE, sizeof(struct gradient_write));
    for (guint i = writes->len; i-- > 0;)
        if (g_array_index(writes, struct gradient_write, i).role == role)
            g_array_remove_index(writes, i);
    g_array_append_vals(writes, &(struct gradient_write){role, op}, 1);
}

/* A loss that takes any labels still cannot reach those beyond its layer's activation. */
static void note_labels(struct open_pass *pass, struct visit *visit, const struct role *role,
                        int64_t op)
{
    struct labels labels = {op, role->labels_position, role->label_rule, false};
    if (visit && !labels.rule && visit->squasher && visit->squash_op == visit->last_forward) {
        labels.rule = visit->squasher == SQUASHER_TANH ? LABELS_WITHIN_ONE : LABELS_PROBABILITIES;
        labels.is_of_activation = true;
    }
    if (labels.rule && !(visit && visit->has_labels))
        g_array_append_val(pass->labels, labels);
    if (visit)
        visit->has_labels = true;
}

void open_pass_add(struct open_pass *pass, const struct op_header *op, const struct role *role)
{
    const struct scope *scope = op->scope;
    struct visit *visit = visit_of(pass, scope, role);
    if (role->takes_labels)
        note_labels(pass, visit, role, op->id);
    /* A graph that works out its loss has no need of the gradient's word for it. */
    if (role->loss_part && (!pass->loss_part || pass->loss_part == role->loss_part)) {
        pass->loss_part = role->loss_part;
        g_array_append_val(pass->loss_ops, op->id);
    }
    if (scope->phase == PHASE_UPDATER) {
        pass->has_updated = true;
        if (role->applies_update)
            *(visit ? &visit->update_op : &pass->update_op) = op->id;
        if (role->takes_gradient && visit)
            visit->updater_op = op->id;
    } else if (visit && goes_forward(scope)) {
        visit->forward_ops++;
        visit->last_forward = op->id;
        visit->squash_op = role->squasher ? op->id : visit->squash_op;
        visit->squasher = role->squasher ?: visit->squasher;
    } else if (visit && role->gradients) {
        note_gradient(visit, role, op->id);
    }
}
