#include "analysis/trace.h"

struct trace *trace_load(const char *path, GError **error)
{
    struct log_reader *reader = log_reader_open(path, error);
    if (!reader)
        return NULL;
    g_autoptr(Trace) trace = g_new(struct trace, 1);
    *trace = (struct trace){
        .reader = reader,
        .ops = g_ptr_array_new_with_free_func((GDestroyNotify)op_free),
        .streams = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
        .first_gap = INT64_MAX,
    };
    g_autoptr(GHashTable) streams = g_hash_table_new(NULL, NULL);
    log_reader_scan(reader, 0, INT64_MAX);
    for (struct op *op; (op = log_reader_next(reader));) {
        if (op->id != trace->ops->len)
            trace->first_gap = MIN(trace->first_gap, trace->ops->len);
        g_ptr_array_add(trace->ops, op);
        GPtrArray *stream = g_hash_table_lookup(streams, op->thread);
        if (!stream) {
            g_hash_table_insert(streams, (gpointer)op->thread, stream = g_ptr_array_new());
            g_ptr_array_add(trace->streams, stream);
        }
        g_ptr_array_add(stream, op);
    }
    return log_reader_check(reader, error) ? g_steal_pointer(&trace) : NULL;
}

void trace_free(struct trace *trace)
{
    g_ptr_array_unref(trace->streams);
    g_ptr_array_unref(trace->ops);
    log_reader_free(trace->reader);
    g_free(trace);
}

int64_t trace_pass_of(const struct trace *trace, const struct op *op)
{
    int64_t pass = 0;
    for (guint i = 0; i < trace->ops->len; i++) {
        const struct op *other = trace->ops->pdata[i];
        pass += other->id <= op->id && other->thread == op->thread && other->name == op->name &&
                other->stack == op->stack;
    }
    return pass;
}
