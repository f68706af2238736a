#include "analysis/query/shape_scan.h"

enum { BLOCK_OPS = 1 << 14, VERDICTS = 512 };

struct scan {
    const struct filter *filter;
    struct log_reader *reader;
    int64_t done; /* the last id that has been looked at */
    GArray *ids;
    struct verdict {
        const struct layout *layout;
        bool passes;
    } verdicts[VERDICTS];
};

struct shape_scan {
    struct scan own, ahead;
    GThread *thread;
    GAsyncQueue *blocks; /* and last, the scan itself */
    int is_abandoned;
};

static bool note_array(int64_t op, const struct array *array, void *data)
{
    struct scan *scan = data;
    struct verdict *verdict = &scan->verdicts[(uint64_t)array->layout->id % VERDICTS];
    if (verdict->layout != array->layout)
        *verdict =
            (struct verdict){array->layout, filter_passes_layout(scan->filter, array->layout)};
    GArray *ids = scan->ids;
    if (verdict->passes && (!ids->len || g_array_index(ids, int64_t, ids->len - 1) != op))
        g_array_append_val(ids, op);
    return true;
}

static GArray *scan_block(struct scan *scan)
{
    int64_t end = scan->filter->last;
    int64_t first = scan->done < end ? scan_next_op(scan->reader, scan->done + 1) : NO_OP;
    if (first <= scan->done || first > end)
        return NULL;
    int64_t last = first + MIN(end - first, BLOCK_OPS);
    g_autoptr(GArray) ids = scan->ids = g_array_new(FALSE, FALSE, sizeof(int64_t));
    scan_operands(scan->reader, SCAN_LAYOUTS, first, last, note_array, scan);
    if (!log_reader_check(scan->reader, NULL))
        return NULL;
    scan->done = last;
    return g_steal_pointer(&ids);
}

static gpointer scan_ahead(gpointer data)
{
    struct shape_scan *shape_scan = data;
    for (GArray *ids;
         !g_atomic_int_get(&shape_scan->is_abandoned) && (ids = scan_block(&shape_scan->ahead));)
        g_async_queue_push(shape_scan->blocks, ids);
    g_async_queue_push(shape_scan->blocks, shape_scan);
    return NULL;
}

struct shape_scan *shape_scan_new(const struct filter *filter, struct log_reader *reader)
{
    struct shape_scan *shape_scan = g_new0(struct shape_scan, 1);
    shape_scan->own = shape_scan->ahead =
        (struct scan){.filter = filter, .reader = reader, .done = filter->first - 1};
    bool is_long = MIN(filter->last, log_reader_last_op(reader)) - BLOCK_OPS > filter->first;
    shape_scan->ahead.reader = is_long ? log_reader_open_again(reader) : NULL;
    shape_scan->blocks = g_async_queue_new();
    if (shape_scan->ahead.reader)
        shape_scan->thread = g_thread_new("oplog-shapes", scan_ahead, shape_scan);
    return shape_scan;
}

/* The caller's reader takes over where the thread ended, and so meets any error that it met. */
GArray *shape_scan_next(struct shape_scan *shape_scan)
{
    gpointer block = shape_scan->thread ? g_async_queue_pop(shape_scan->blocks) : NULL;
    if (block != shape_scan)
        return block ?: scan_block(&shape_scan->own);
    g_thread_join(g_steal_pointer(&shape_scan->thread));
    shape_scan->own.done = shape_scan->ahead.done;
    return scan_block(&shape_scan->own);
}

void shape_scan_free(struct shape_scan *shape_scan)
{
    g_atomic_int_set(&shape_scan->is_abandoned, true);
    for (gpointer block;
         shape_scan->thread && (block = g_async_queue_pop(shape_scan->blocks)) != shape_scan;)
        g_array_unref(block);
    g_clear_pointer(&shape_scan->thread, g_thread_join);
    g_clear_pointer(&shape_scan->ahead.reader, log_reader_free);
    g_async_queue_unref(shape_scan->blocks);
    g_free(shape_scan);
}
