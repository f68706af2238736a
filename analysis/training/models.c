#include "analysis/training/models.h"

#include "analysis/training/measures.h"

#include <xxhash.h>

/* No layer runs so many ops in one forward pass, but for a loop over time. */
enum { RECURRENT_OPS = 40 };

struct model_finder {
    struct log_reader *reader;
    GHashTable *roles;  /* by a hash of name, stack and scope */
    GHashTable *passes; /* that are open, by thread */
    GHashTable *latest; /* of the models, by a hash of what tells them apart */
    GPtrArray *models;
    struct open_pass *updated; /* the last to apply its update, while it is open */
};

#define HASH_OF(...) XXH3_64bits((uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}))

static void layer_free(gpointer layer)
{
    g_array_unref(((struct model_layer *)layer)->passes);
    g_free(layer);
}

static void model_free(gpointer data)
{
    struct model *model = data;
    g_array_unref(model->passes);
    g_ptr_array_unref(model->layers);
    g_array_unref(model->labels);
    g_free(model);
}

struct model_finder *model_finder_new(struct log_reader *reader)
{
    struct model_finder finder = {
        reader,
        g_hash_table_new_full(NULL, NULL, NULL, g_free),
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)open_pass_free),
        g_hash_table_new(NULL, NULL),
        g_ptr_array_new_with_free_func(model_free),
        NULL};
    return g_memdup2(&finder, sizeof finder);
}

static const struct visit *visit_at(const struct open_pass *pass, guint index)
{
    return &g_array_index(pass->visits, struct visit, index);
}

static uint64_t signature_of(const struct open_pass *pass, bool with_variables)
{
    uint64_t hash = 0;
    for (guint i = 0; i < pass->visits->len; i++) {
        const struct scope *scope = visit_at(pass, i)->scope;
        if (with_variables || scope->phase != PHASE_UPDATER)
            hash = HASH_OF(hash, (uintptr_t)scope->layer, (uintptr_t)scope->layer_type,
                           (uintptr_t)scope->variable);
    }
    return hash;
}

static struct model *model_new(const struct open_pass *pass)
{
    struct model model = {pass->process,
                          signature_of(pass, false),
                          pass->has_updated,
                          g_array_new(FALSE, FALSE, sizeof(struct model_pass)),
                          g_ptr_array_new_with_free_func(layer_free),
                          g_array_new(FALSE, FALSE, sizeof(struct labels))};
    for (guint i = 0; i < pass->visits->len; i++) {
        struct model_layer layer = {visit_at(pass, i)->scope,
                                    .passes = g_array_new(FALSE, FALSE, sizeof(struct layer_pass))};
        g_ptr_array_add(model.layers, g_memdup2(&layer, sizeof layer));
    }
    return g_memdup2(&model, sizeof model);
}

static uint64_t hash_user_frames(const struct stack *stack)
{
    uint64_t hash = 0;
    const struct frame *frame;
    for (int depth = stack ? stack->caller : NO_FRAME; (frame = stack_frame(stack, depth)); depth++)
        hash = HASH_OF(hash, frame_hash(frame));
    return hash;
}

/*
 * Training is known by the memory that it updates, and inference by the lines that ask for it. A
 * later network may get the memory of an earlier one, but then it counts from 0 again.
 */
static struct model *model_of(struct model_finder *finder, const struct open_pass *pass,
                              uint64_t parameters)
{
    gpointer key = GSIZE_TO_POINTER(
        HASH_OF((uintptr_t)pass->process, signature_of(pass, true),
                pass->has_updated ? parameters : hash_user_frames(pass->first_stack)));
    struct model *model = g_hash_table_lookup(finder->latest, key);
    if (model && (!model->is_trained || pass->iteration == NO_ITERATION ||
                  model_pass_at(model, model->passes->len - 1)->iteration < pass->iteration))
        return model;
    g_ptr_array_add(finder->models, model = model_new(pass));
    g_hash_table_insert(finder->latest, key, model);
    return model;
}

static void close_pass(struct model_finder *finder, const struct open_pass *pass)
{
    guint count = pass->visits->len;
    if (!count)
        return;
    g_autofree struct layer_pass *layers = g_new(struct layer_pass, count);
    g_autofree bool *are_matrices = g_new(bool, count);
    for (guint i = 0; i < count; i++) {
        are_matrices[i] = true;
        layers[i] = measure_layer(finder->reader, visit_at(pass, i), &are_matrices[i]);
    }
    uint64_t parameters;
    struct model_pass measured = measure_pass(finder->reader, pass, layers, &parameters);
    struct model *model = model_of(finder, pass, parameters);
    g_array_append_val(model->passes, measured);
    g_array_append_vals(model->labels, pass->labels->data, pass->labels->len);
    for (guint i = 0; i < count; i++) {
        struct model_layer *layer = model->layers->pdata[i];
        g_array_append_val(layer->passes, layers[i]);
        layer->is_recurrent |= visit_at(pass, i)->forward_ops > RECURRENT_OPS;
        layer->is_matrix |= are_matrices[i] && layers[i].gradient.op != NO_OP;
    }
}

void model_finder_add(struct model_finder *finder, const struct op_header *op)
{
    if (!op->scope || !op->scope->phase || op->status != OP_OK)
        return;
    gpointer key =
        GSIZE_TO_POINTER(HASH_OF((uintptr_t)op->name, (uintptr_t)op->stack, (uintptr_t)op->scope));
    struct role *role = g_hash_table_lookup(finder->roles, key);
    if (!role)
        g_hash_table_insert(
            finder->roles, key,
            role = g_memdup2((struct role[]){role_of(finder->reader, op)}, sizeof *role));
    struct open_pass *pass = g_hash_table_lookup(finder->passes, op->thread);
    if (!pass)
        g_hash_table_insert(finder->passes, (gpointer)op->thread, pass = open_pass_new());
    if (open_pass_ends_before(pass, op)) {
        close_pass(finder, pass);
        /* A model that goes on to its next iteration on another thread has ended its last. */
        struct open_pass *updated = finder->updated == pass ? NULL : finder->updated;
        if (updated && op->iteration > 0 && updated->iteration == op->iteration - 1) {
            close_pass(finder, updated);
            g_array_set_size(updated->visits, 0);
            updated->first_op = NO_OP;
        }
        finder->updated = NULL;
        open_pass_restart(pass, op);
    }
    open_pass_add(pass, op, role);
    finder->updated = pass->update_op == op->id ? pass : finder->updated;
}

static gint by_first_op(gconstpointer first, gconstpointer second)
{
    const struct open_pass *a = first, *b = second;
    return (a->first_op > b->first_op) - (a->first_op < b->first_op);
}

GPtrArray *model_finder_finish(struct model_finder *finder)
{
    g_autoptr(GList) passes = g_list_sort(g_hash_table_get_values(finder->passes), by_first_op);
    for (const GList *item = passes; item; item = item->next)
        close_pass(finder, item->data);
    GPtrArray *models = finder->models;
    g_hash_table_unref(finder->roles);
    g_hash_table_unref(finder->passes);
    g_hash_table_unref(finder->latest);
    g_free(finder);
    return models;
}
