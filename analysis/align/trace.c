#include "analysis/align/trace.h"
#include "store/read/open.h"

static gpointer load(gpointer data)
{
    struct trace *trace = data;
    const struct run *run = log_reader_run(trace->reader);
    const char *folder = run_setting(run, SETTING_IMPORTED_FROM);
    trace->is_imported = folder;
    trace->name = folder ?: log_reader_path(trace->reader);
    bool may_skip_ids = trace->is_imported && run->losses->len == 0;
    log_reader_scan(trace->reader, 0, INT64_MAX);
    for (struct op *op; (op = log_reader_next(trace->reader));) {
        trace->unbroken +=
            (may_skip_ids || op->id == trace->ops->len) && trace->unbroken == trace->ops->len;
        g_ptr_array_add(trace->ops, op);
    }
    g_array_set_size(trace->fingerprints, 1);
    for (struct content content; log_reader_next_content(trace->reader, &content);) {
        struct fingerprint fingerprint = fingerprint_of(&content);
        g_array_append_val(trace->fingerprints, fingerprint);
    }
    return NULL;
}

bool traces_load(struct trace *traces[RUNS], char *const paths[RUNS], bool (*goes_on)(void *),
                 GError **error)
{
    for (int run = A; run < RUNS; run++) {
        struct trace trace = {.reader = log_reader_open(paths[run], error)};
        if (!trace.reader)
            return false;
        if (goes_on)
            log_reader_watch(trace.reader, goes_on, NULL);

        trace.ops = g_ptr_array_new_with_free_func((GDestroyNotify)op_free);
        trace.fingerprints = g_array_new(FALSE, FALSE, sizeof(struct fingerprint));
        traces[run] = g_memdup2(&trace, sizeof trace);
    }
    GThread *other = g_thread_new("oplog-load", load, traces[B]);
    load(traces[A]);
    g_thread_join(other);
    return log_reader_check(traces[A]->reader, error) && log_reader_check(traces[B]->reader, error);
}

void trace_free(struct trace *trace)
{
    if (!trace)
        return;
    g_array_unref(trace->fingerprints);
    g_ptr_array_unref(trace->ops);
    log_reader_free(trace->reader);
    g_free(trace);
}

static int by_id(const void *key, const void *element)
{
    int64_t a = *(const int64_t *)key, b = (*(struct op *const *)element)->id;
    return (a > b) - (a < b);
}

guint trace_index(const struct trace *trace, int64_t id)
{
    gpointer *ops = trace->ops->pdata;
    if ((uint64_t)id < trace->ops->len && ((struct op *)ops[id])->id == id)
        return id;
    return (gpointer *)bsearch(&id, ops, trace->ops->len, sizeof *ops, by_id) - ops;
}

const struct fingerprint *trace_fingerprint(const struct trace *trace, const struct array *array)
{
    if (array->content <= 0 || array->content >= trace->fingerprints->len)
        return NULL;
    return &g_array_index(trace->fingerprints, struct fingerprint, array->content);
}

bool trace_is_whole(const struct trace *trace)
{
    const struct run *run = log_reader_run(trace->reader);
    for (guint i = 0; i < run->losses->len; i++) {
        const char *kind = g_array_index(run->losses, struct loss, i).kind;
        if (g_str_equal(kind, LOSS_OPS) || g_str_equal(kind, LOSS_PROCESS))
            return false;
    }
    return !run_cut_short(run) && trace->unbroken == trace->ops->len;
}
