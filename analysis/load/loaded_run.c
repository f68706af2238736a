#include "analysis/load/loaded_run.h"

#include "store/read/open.h"

/* A run ends in NaN if one of its last results of floats has one. */
enum { LAST_RESULTS = 4 };

struct loaded_run *loaded_run_open(const char *path, GError **error)
{
    struct log_reader *reader = log_reader_open(path, error);
    if (!reader)
        return NULL;
    const char *origin = run_setting(log_reader_run(reader), SETTING_IMPORTED_FROM);
    struct loaded_run run = {
        .reader = reader,
        .values = log_reader_open_again(reader) ?: reader,
        .name = origin ?: log_reader_path(reader),
        .is_imported = origin,
        .last_id = log_reader_last_op(reader),
        .pending = g_ptr_array_new(),
        .judged = g_ptr_array_new(),
        .lost = g_array_new(FALSE, FALSE, sizeof(struct id_range)),
        .troubled = g_array_new(FALSE, FALSE, sizeof(struct op_header)),
        .first_lost = NO_OP,
        .results_since_nan = -1,
        .between = between_finder_new(),
    };
    return g_memdup2(&run, sizeof run);
}

static void free_ops(GPtrArray *ops)
{
    g_ptr_array_set_free_func(ops, (GDestroyNotify)loaded_op_free);
    g_ptr_array_unref(ops);
}

void loaded_run_free(struct loaded_run *run)
{
    loaded_run_stop(run);
    free_ops(run->pending);
    free_ops(run->judged);
    g_array_unref(run->lost);
    g_array_unref(run->troubled);
    between_finder_free(run->between);
    if (run->values != run->reader)
        log_reader_free(run->values);
    log_reader_free(run->reader);
    g_free(run);
}

bool loaded_run_check(const struct loaded_run *run, GError **error)
{
    return log_reader_check(run->values, error) && log_reader_check(run->reader, error);
}

void loaded_run_start(struct loaded_run *run, const GPtrArray *parts, guint ahead)
{
    run->loader = loader_new(run->reader, run->between, parts, ahead, run->values != run->reader);
}

void loaded_run_stop(struct loaded_run *run)
{
    g_clear_pointer(&run->loader, loader_free);
}

void loaded_run_next_part(struct loaded_run *run)
{
    run->part_has_ended = run->has_crashed = false;
    g_array_set_size(run->lost, 0);
}

static void note_op(struct loaded_run *run, const struct op *op)
{
    if (op->status == OP_CRASHED || op->status == OP_UNFINISHED)
        g_array_append_vals(run->troubled, (struct op_header[]){op_header_of(op)}, 1);
    run->has_crashed |= op->status == OP_CRASHED;
    for (struct operand_ref result = {op, OUTPUTS, 0}; result.position < op->counts[OUTPUTS];
         result.position++) {
        const struct array *array = ref_array(result);
        if (loaded_array(result)->is_ignored)
            continue;
        if (array->fingerprint && array->fingerprint->has_nan)
            run->results_since_nan = 0;
        else if (run->results_since_nan >= 0 && array->layout && array->layout->dtype->epsilon)
            run->results_since_nan++;
    }
}

void loaded_run_fill(struct loaded_run *run, guint pending)
{
    while (!run->part_has_ended && run->pending->len < pending) {
        struct batch batch = loader_take(run->loader);
        for (guint i = 0; i < batch.ops->len; i++)
            note_op(run, batch.ops->pdata[i]);
        run->ops += batch.ops->len;
        run->part_has_ended = batch.ends_part;
        g_ptr_array_extend_and_steal(run->pending, batch.ops);
        if (!run->is_imported || log_reader_run(run->reader)->losses->len)
            g_array_append_vals(run->lost, batch.lost->data, batch.lost->len);
        if (run->lost->len && run->first_lost == NO_OP)
            run->first_lost = g_array_index(run->lost, struct id_range, 0).first;
        g_array_unref(batch.lost);
    }
}

void loaded_run_retire(struct loaded_run *run)
{
    guint left = 0;
    for (guint i = 0; i < run->pending->len; i++) {
        struct loaded_op *op = run->pending->pdata[i];
        if (op->is_judged) {
            op->last_step = *op->step;
            op->last_step.stretch = 0;
            op->step = &op->last_step;
            loaded_op_reset_links(op, 0);
            g_ptr_array_add(run->judged, op);
        } else {
            op->step = NULL;
            run->pending->pdata[left++] = op;
        }
    }
    g_ptr_array_set_size(run->pending, (gint)left);
}

void loaded_run_sweep(struct loaded_run *run)
{
    guint left = 0;
    for (guint i = 0; i < run->judged->len; i++) {
        struct loaded_op *op = run->judged->pdata[i];
        if (op->is_kept) {
            op->is_kept = false;
            run->judged->pdata[left++] = op;
        } else {
            loaded_op_free(op);
        }
    }
    g_ptr_array_set_size(run->judged, (gint)left);
}

bool loaded_run_may_lack_its_end(const struct loaded_run *loaded)
{
    const struct run *run = log_reader_run(loaded->reader);
    for (guint i = 0; i < run->losses->len; i++) {
        const char *kind = g_array_index(run->losses, struct loss, i).kind;
        if (g_str_equal(kind, LOSS_OPS) || g_str_equal(kind, LOSS_PROCESS))
            return true;
    }
    return run_cut_short(run);
}

bool loaded_run_lacks(const struct loaded_run *run, int64_t after, int64_t before)
{
    for (guint i = run->lost->len; i-- > 0;) {
        const struct id_range *lost = &g_array_index(run->lost, struct id_range, i);
        if (lost->last <= after)
            break;
        if (lost->first < before)
            return true;
    }
    return before == INT64_MAX && loaded_run_may_lack_its_end(run);
}

bool loaded_run_ends_in_nan(const struct loaded_run *run)
{
    return run->results_since_nan >= 0 && run->results_since_nan < LAST_RESULTS;
}
