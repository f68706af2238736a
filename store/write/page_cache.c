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

struct sweeper {
    int log;
    GThread *thread;
    GAsyncQueue *stop;
};

/* The advice starts the writing of dirty pages, and drops those that an earlier round cleaned. */
static gpointer sweep(gpointer data)
{
    const struct sweeper *sweeper = data;
    struct stat file;
    while (!g_async_queue_timeout_pop(sweeper->stop, SWEEP_EVERY_US))
        if (fstat(sweeper->log, &file) == 0 && file.st_size > SPARED_BYTES + FRESH_BYTES)
            posix_fadvise(sweeper->log, SPARED_BYTES, file.st_size - SPARED_BYTES - FRESH_BYTES,
                          POSIX_FADV_DONTNEED);
    return NULL;
}

struct sweeper *sweeper_new(int log)
{
    struct sweeper *sweeper = g_new(struct sweeper, 1);
    *sweeper = (struct sweeper){log, .stop = g_async_queue_new()};
    sweeper->thread = g_thread_new("oplog-sweep", sweep, sweeper);
    return sweeper;
}

void sweeper_free(struct sweeper *sweeper)
{
    g_async_queue_push(sweeper->stop, sweeper);
    g_thread_join(sweeper->thread);
    g_async_queue_unref(sweeper->stop);
    g_free(sweeper);
}
