#include "store/read/read_ahead.h"

#include <stdatomic.h>

enum { BATCHES = 4, BATCH_OPS = 512 };

/* Batches go round, so that each op is freed by the thread that made it. A short one is last. */
struct read_ahead {
    struct log_reader *reader;
    GThread *thread; /* NULL if `reader` is the caller's */
    GAsyncQueue *spent, *filled;
    _Atomic bool stopping;
    GPtrArray *batch;
    guint next;
};

/* False after the last. */
static bool fill_batch(struct read_ahead *ahead)
{
    GPtrArray *batch = g_async_queue_pop(ahead->spent);
    g_ptr_array_set_size(batch, 0);
    for (struct op *op;
         batch->len < BATCH_OPS && !ahead->stopping && (op = log_reader_next(ahead->reader));)
        g_ptr_array_add(batch, op);
    bool is_full = batch->len == BATCH_OPS;
    g_async_queue_push(ahead->filled, batch);
    return is_full;
}

static gpointer fill_batches(gpointer ahead)
{
    while (fill_batch(ahead))
        ;
    return NULL;
}

static void take_batch(struct read_ahead *ahead)
{
    if (!ahead->thread)
        fill_batch(ahead);
    ahead->batch = g_async_queue_pop(ahead->filled);
    ahead->next = 0;
}

struct read_ahead *read_ahead_new(struct log_reader *reader, int64_t first, int64_t last)
{
    struct read_ahead *ahead = g_new0(struct read_ahead, 1);
    struct log_reader *own = log_reader_open_again(reader);
    ahead->reader = own ?: reader;
    ahead->spent = g_async_queue_new_full((GDestroyNotify)g_ptr_array_unref);
    ahead->filled = g_async_queue_new_full((GDestroyNotify)g_ptr_array_unref);
    for (int i = 0; i < BATCHES; i++)
        g_async_queue_push(ahead->spent, g_ptr_array_new_full(BATCH_OPS, (GDestroyNotify)op_free));
    log_reader_scan(ahead->reader, first, last);
    ahead->thread = own ? g_thread_new("oplog-read", fill_batches, ahead) : NULL;
    take_batch(ahead);
    return ahead;
}

void read_ahead_free(struct read_ahead *ahead)
{
    ahead->stopping = true;
    g_async_queue_push(ahead->spent, ahead->batch);
    if (ahead->thread)
        g_thread_join(ahead->thread);
    g_async_queue_unref(ahead->spent);
    g_async_queue_unref(ahead->filled);
    if (ahead->thread)
        log_reader_free(ahead->reader);
    g_free(ahead);
}

const struct op *read_ahead_next(struct read_ahead *ahead)
{
    if (ahead->next == BATCH_OPS) {
        g_async_queue_push(ahead->spent, ahead->batch);
        take_batch(ahead);
    }
    return ahead->next < ahead->batch->len ? ahead->batch->pdata[ahead->next++] : NULL;
}

bool read_ahead_check(const struct read_ahead *ahead, GError **error)
{
    return ahead->batch->len == BATCH_OPS || log_reader_check(ahead->reader, error);
}
