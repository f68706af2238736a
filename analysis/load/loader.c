#include "analysis/load/loader.h"

#include <stdatomic.h>

enum { BATCHES_AHEAD = 8 };
/* Most ops name contents that are new, or nearly so. Those come in order, with no look-up. */
enum { CACHED_CONTENTS = 1 << 14, CONTENTS_IN_ORDER = 256 };

struct cached {
    int64_t content;
    struct fingerprint fingerprint;
};

struct loader {
    struct log_reader *reader;
    struct between_finder *between;
    const GPtrArray *parts;
    guint part, range, batch_ops;
    bool is_scanning;
    int64_t next_id, last_content;
    struct cached *cache;

    GThread *thread;
    GAsyncQueue *filled, *turns;
    _Atomic bool stopping;
};

static void cache_content(struct loader *loader, int64_t id, const struct content *content)
{
    loader->cache[id % CACHED_CONTENTS] = (struct cached){id, fingerprint_of(content)};
}

static const struct fingerprint *fingerprint_for(struct loader *loader, const struct array *array)
{
    int64_t id = array->content;
    if (id <= 0)
        return NULL;
    struct content content;
    if (id - loader->last_content > CONTENTS_IN_ORDER)
        log_reader_scan_contents(loader->reader, (loader->last_content = id - 1) + 1);
    while (loader->last_content < id && log_reader_next_content(loader->reader, &content))
        cache_content(loader, ++loader->last_content, &content);
    struct cached *cached = &loader->cache[id % CACHED_CONTENTS];
    if (cached->content != id && log_reader_content(loader->reader, array, &content))
        cache_content(loader, id, &content);
    return cached->content == id ? &cached->fingerprint : NULL;
}

static struct loaded_op *load(struct loader *loader, const struct op *op)
{
    struct loaded_op *made = loaded_op_new(op);
    struct loaded_array *known = made->arrays;
    for (enum side side = INPUTS; side < SIDES; side++) {
        for (unsigned i = 0; i < op->counts[side]; i++, known++) {
            struct array *array = &made->op.arrays[side][i];
            const struct fingerprint *fingerprint = fingerprint_for(loader, array);
            if (fingerprint) {
                known->fingerprint = *fingerprint;
                array->fingerprint = &known->fingerprint;
            }
        }
    }
    loaded_op_finish(made);
    return made;
}

/* False once the range has ended. */
static bool fill_from(struct loader *loader, struct id_range range, struct batch *batch)
{
    if (!loader->is_scanning) {
        if (range.first != loader->next_id)
            between_skip(loader->between);
        log_reader_scan(loader->reader, loader->next_id = range.first, range.last);
    }
    while (batch->ops->len < loader->batch_ops) {
        struct op op;
        if (loader->stopping || !log_reader_borrow_next(loader->reader, &op))
            return loader->is_scanning = false;
        if (op.id > loader->next_id)
            g_array_append_vals(batch->lost, &(struct id_range){loader->next_id, op.id - 1}, 1);
        loader->next_id = op.id + (op.id < INT64_MAX);
        between_add(loader->between, (struct op_header[]){op_header_of(&op)});
        g_ptr_array_add(batch->ops, load(loader, &op));
    }
    return loader->is_scanning = true;
}

static struct batch fill(struct loader *loader)
{
    struct batch batch = {.ops = g_ptr_array_new(),
                          .lost = g_array_new(FALSE, FALSE, sizeof(struct id_range))};
    const GArray *ranges = loader->parts->pdata[loader->part];
    for (; loader->range < ranges->len; loader->range++)
        if (fill_from(loader, g_array_index(ranges, struct id_range, loader->range), &batch))
            return batch;
    loader->part++;
    loader->range = 0;
    batch.ends_part = true;
    return batch;
}

static gpointer fill_ahead(gpointer data)
{
    struct loader *loader = data;
    while (loader->part < loader->parts->len && g_async_queue_pop(loader->turns) &&
           !loader->stopping) {
        struct batch batch = fill(loader);
        g_async_queue_push(loader->filled, g_memdup2(&batch, sizeof batch));
    }
    return NULL;
}

static void batch_free(gpointer data)
{
    struct batch *batch = data;
    g_ptr_array_set_free_func(batch->ops, (GDestroyNotify)loaded_op_free);
    g_ptr_array_unref(batch->ops);
    g_array_unref(batch->lost);
    g_free(batch);
}

struct loader *loader_new(struct log_reader *reader, struct between_finder *between,
                          const GPtrArray *parts, guint ahead, bool on_thread)
{
    struct loader *loader = g_new0(struct loader, 1);
    loader->reader = reader;
    loader->between = between;
    loader->parts = parts;
    loader->batch_ops = MAX(1, ahead / BATCHES_AHEAD);
    loader->cache = g_new0(struct cached, CACHED_CONTENTS);
    loader->filled = g_async_queue_new_full(batch_free);
    loader->turns = g_async_queue_new();
    log_reader_scan_contents(reader, 1);
    for (int i = 0; i < BATCHES_AHEAD; i++)
        g_async_queue_push(loader->turns, loader);
    loader->thread = on_thread ? g_thread_new("oplog-load", fill_ahead, loader) : NULL;
    return loader;
}

void loader_free(struct loader *loader)
{
    loader->stopping = true;
    g_async_queue_push(loader->turns, loader);
    if (loader->thread)
        g_thread_join(loader->thread);
    g_async_queue_unref(loader->filled);
    g_async_queue_unref(loader->turns);
    g_free(loader->cache);
    g_free(loader);
}

struct batch loader_take(struct loader *loader)
{
    if (!loader->thread)
        return fill(loader);
    g_autofree struct batch *batch = g_async_queue_pop(loader->filled);
    g_async_queue_push(loader->turns, loader);
    return *batch;
}
