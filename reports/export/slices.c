#include "reports/export/slices.h"

struct slices {
    slice_visitor *visit;
    void *data;
    GHashTable *by_thread;
    GPtrArray *threads; /* of struct enclosing_slice[SLICE_LEVELS]; an unused one has no ops */
};

static enum phase phase_of(const struct op_header *op)
{
    return op->scope ? op->scope->phase : PHASE_UNKNOWN;
}

static bool has_level(const struct op_header *op, enum slice_level level)
{
    return level == SLICE_TEST        ? op->test != NULL
           : level == SLICE_ITERATION ? op->iteration != NO_ITERATION
           : level == SLICE_PHASE     ? phase_of(op) != PHASE_UNKNOWN
                                      : scope_has_layer(op->scope) || scope_variable(op->scope);
}

static bool are_alike(const struct op_header *a, const struct op_header *b, enum slice_level level)
{
    return level == SLICE_TEST        ? a->test == b->test
           : level == SLICE_ITERATION ? a->iteration == b->iteration
           : level == SLICE_PHASE     ? phase_of(a) == phase_of(b)
                                      : a->scope == b->scope;
}

static void close_from(const struct slices *slices, struct enclosing_slice *open,
                       enum slice_level level)
{
    for (; level < SLICE_LEVELS; level++) {
        if (open[level].ops && has_level(&open[level].first, level))
            slices->visit(&open[level], slices->data);
        open[level].ops = 0;
    }
}

struct slices *slices_new(slice_visitor *visit, void *data)
{
    struct slices slices = {visit, data, g_hash_table_new(NULL, NULL),
                            g_ptr_array_new_with_free_func(g_free)};
    return g_memdup2(&slices, sizeof slices);
}

void slices_add(struct slices *slices, const struct op *op)
{
    struct enclosing_slice *open = g_hash_table_lookup(slices->by_thread, op->thread);
    if (!open) {
        g_ptr_array_add(slices->threads, open = g_new0(struct enclosing_slice, SLICE_LEVELS));
        g_hash_table_insert(slices->by_thread, (gpointer)op->thread, open);
    }
    struct op_header header = op_header_of(op);
    int64_t start_ns = MAX(op->start_ns, 0);
    for (enum slice_level level = 0; level < SLICE_LEVELS; level++) {
        struct enclosing_slice *slice = &open[level];
        if (slice->ops && !are_alike(&slice->first, &header, level))
            close_from(slices, open, level);
        if (!slice->ops)
            *slice = (struct enclosing_slice){level, header, .start_ns = start_ns};
        slice->ops++;
        slice->end_ns =
            op->duration_ns < 0 ? NO_TIME : start_ns + MIN(op->duration_ns, INT64_MAX - start_ns);
    }
}

void slices_finish(struct slices *slices)
{
    for (guint i = 0; i < slices->threads->len; i++)
        close_from(slices, slices->threads->pdata[i], SLICE_TEST);
    g_hash_table_unref(slices->by_thread);
    g_ptr_array_unref(slices->threads);
    g_free(slices);
}
