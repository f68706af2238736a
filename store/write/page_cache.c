#include "store/write/page_cache.h"

#include <fcntl.h>
#include <glib.h>
#include <sys/stat.h>

enum {
    SWEEP_EVERY_US = 50000,
    /* A log of up to this size stays cached, for whatever reads it next. */
    SPARED_BYTES = 64 << 20,
    /* The end of the file is still being written. */
    FRESH_BYTES = 1 << 20,
};

struct page_cache {
    int files[2];
    GThread *thread;
    GAsyncQueue *stop;
};

/* The advice starts the writing of dirty pages, and drops those that an earlier round cleaned. */
static gpointer sweep(gpointer data)
{
    const struct page_cache *page_cache = data;
    struct stat file;
    while (!g_async_queue_timeout_pop(page_cache->stop, SWEEP_EVERY_US))
        for (size_t i = 0; i < G_N_ELEMENTS(page_cache->files); i++)
            if (fstat(page_cache->files[i], &file) == 0 &&
                file.st_size > SPARED_BYTES + FRESH_BYTES)
                posix_fadvise(page_cache->files[i], SPARED_BYTES,
                              file.st_size - SPARED_BYTES - FRESH_BYTES, POSIX_FADV_DONTNEED);
    return NULL;
}

struct page_cache *page_cache_new(int log, int spool)
{
    struct page_cache *page_cache = g_new(struct page_cache, 1);
    *page_cache = (struct page_cache){{log, spool}, .stop = g_async_queue_new()};
    page_cache->thread = g_thread_new("oplog-sweep", sweep, page_cache);
    return page_cache;
}

void page_cache_free(struct page_cache *page_cache)
{
    g_async_queue_push(page_cache->stop, page_cache);
    g_thread_join(page_cache->thread);
    g_async_queue_unref(page_cache->stop);
    g_free(page_cache);
}
