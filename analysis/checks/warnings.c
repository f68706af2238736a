#include "analysis/checks/warnings.h"

#include "analysis/checks/check.h"

void warnings_clear(struct warnings *warnings)
{
    g_clear_pointer(&warnings->found, g_array_unref);
}

/* A recording that its user stopped, or that is still going on, has lost nothing by that. */
static void check_losses(struct check *check)
{
    const struct run *run = log_reader_run(check->reader);
    if (!run->is_live && (run->ending == ENDING_NONE || run->ending == ENDING_FAILED))
        check_add(check, (struct warning){
                             .kind = WARNING_LOST, .trouble = TROUBLE_CUT_SHORT, .op = NO_OP});
    for (guint i = 0; i < run->losses->len; i++) {
        const struct loss *loss = &g_array_index(run->losses, struct loss, i);
        check_add(check,
                  (struct warning){
                      .kind = WARNING_LOST, .trouble = TROUBLE_LOSS, .op = loss->op, .index = i});
    }
}

struct array_pass {
    struct check *check;
    struct nonfinite *nonfinite;
    int64_t checked; /* the last op that was */
};

static bool check_array(int64_t id, const struct array *array, void *data)
{
    struct array_pass *pass = data;
    pass->check->warnings.without_summary +=
        !array->content && array->layout->dtype->kind == DTYPE_FLOAT;
    pass->check->warnings.without_length += !array->buffer_bytes && array->layout->length;
    bool suspect = nonfinite_is_in(pass->nonfinite, array) || view_is_past_buffer(array);
    if (suspect && id != pass->checked) {
        g_autoptr(Op) op = log_reader_op(pass->check->reader, pass->checked = id);
        if (!op)
            return true;
        check_views(pass->check, op);
        check_nonfinite(pass->nonfinite, op);
    } else if (id != pass->checked) {
        nonfinite_pass_over(pass->nonfinite, array);
    }
    return check_has_time(pass->check);
}

static void check_arrays(struct check *check)
{
    struct array_pass pass = {.check = check, .nonfinite = nonfinite_new(check), .checked = NO_OP};
    scan_operands(check->reader, SCAN_ARRAYS, 0, INT64_MAX, check_array, &pass);
    nonfinite_free(pass.nonfinite);
}

struct op_pass {
    struct check *check;
    struct model_finder *finder;
    struct constants *constants;
    struct leftovers *leftovers;
    struct races *races;
};

static bool check_op(const struct op_header *op, void *data)
{
    struct op_pass *pass = data;
    model_finder_add(pass->finder, op);
    check_constant(pass->constants, op);
    check_leftovers(pass->leftovers, op);
    check_races(pass->races, op);
    return check_has_time(pass->check);
}

static void check_models(struct check *check, const GPtrArray *models)
{
    for (guint i = 0; i < models->len && check_has_time(check); i++) {
        check_divergence(check, models->pdata[i]);
        check_vanishing(check, models->pdata[i]);
        check_dead(check, models->pdata[i]);
        check_saturation(check, models, models->pdata[i]);
        check_labels(check, models->pdata[i]);
    }
}

static void check_ops(struct check *check)
{
    struct op_pass pass = {check, model_finder_new(check->reader), constants_new(check),
                           leftovers_new(check), races_new(check)};
    scan_ops(check->reader, 0, INT64_MAX, check_op, &pass);
    constants_finish(pass.constants);
    leftovers_finish(pass.leftovers);
    races_free(pass.races);
    g_autoptr(GPtrArray) models = model_finder_finish(pass.finder);
    check_models(check, models);
}

static gint losses_then_by_op(gconstpointer first, gconstpointer second)
{
    const struct warning *a = first, *b = second;
    int64_t x = a->kind == WARNING_LOST ? NO_OP : a->op,
            y = b->kind == WARNING_LOST ? NO_OP : b->op;
    return (x > y) - (x < y) ?: (int)a->kind - (int)b->kind;
}

struct warnings warnings_find(struct log_reader *reader, int64_t time_ns)
{
    g_autoptr(GHashTable) reported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct check check = {
        .reader = reader,
        .warnings.found = g_array_new(FALSE, FALSE, sizeof(struct warning)),
        .reported = reported,
        .deadline_us = time_ns ? g_get_monotonic_time() + time_ns / 1000 : INT64_MAX,
    };
    check_losses(&check);
    check_endings(&check);
    check_stale(&check);
    check_indexes(&check);
    check_arrays(&check);
    check_ops(&check);
    check_leaks(&check);
    g_array_sort(check.warnings.found, losses_then_by_op);
    return check.warnings;
}
