#include "store/read_ahead.h"

#include <stdatomic.h>

enum { BATCHES = 4, BATCH_OPS = 512 };

/* Batches go round, so that each op is freed by the thread that made it. A short one is last. */
struct read_ahead {
    struct log_reader *reader;
    GThread *thread;
    GAsyncQueue *spent, *filled;
    _Atomic bool stopping;
    GPtrArray *batch;
    guint next;
};

static gpointer fill_batches(gpointer data)
{
    struct read_ahead *ahead = data;
    for (guint count = BATCH_OPS; count == BATCH_OPS;) {
        GPtrArray *batch = g_async_queue_pop(ahead->spent);
        g_ptr_array_set_size(batch, 0);
        for (struct op *op;
             batch->len < BATCH_OPS && !ahead->stopping && (op = log_reader_next(ahead->reader));)
            g_ptr_array_add(batch, op);
        count = batch->len;
        g_async_queue_push(ahead->filled, batch);
    }
    return NULL;
}

struct read_ahead *read_ahead_new(struct log_reader *reader, int64_t first, int64_t last)
{
    struct read_ahead *ahead = g_new0(struct read_ahead, 1);
    ahead->reader = reader;
    ahead->spent = g_async_queue_new_full((GDestroyNotify)g_ptr_array_unref);
    ahead->filled = g_async_queue_new_full((GDestroyNotify)g_ptr_array_unref);
    for (int i = 0; i < BATCHES; i++)
        g_async_queue_push(ahead->spent, g_ptr_array_new_full(BATCH_OPS, (GDestroyNotify)op_free));
    log_reader_scan(reader, first, last);
    ahead->thread = g_thread_new("oplog-read", fill_batches, ahead);
    ahead->batch = g_async_queue_pop(ahead->filled);
    return ahead;
}

void read_ahead_free(struct read_ahead *ahead)
{
    ahead->stopping = true;
    g_async_queue_push(ahead->spent, ahead->batch);
    g_thread_join(ahead->thread);
    g_async_queue_unref(ahead->spent);
    g_async_queue_unref(ahead->filled);
    g_free(ahead);
}

const struct op *read_ahead_next(struct read_ahead *ahead)
{
    if (ahead->next == BATCH_OPS) {
        g_async_queue_push(ahead->spent, ahead->batch);
        ahead->batch = g_async_queue_pop(ahead->filled);
        ahead->next = 0;
    }
    return ahead->next < ahead->batch->len ? ahead->batch->pdata[ahead->next++] : NULL;
}

bool read_ahead_check(const struct read_ahead *ahead, GError **error)
{
    return ahead->batch->len == BATCH_OPS || log_reader_check(ahead->reader, error);
}
