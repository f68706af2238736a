#include "user/ops/watchdog.h"

#include "base/fd.h"

#include <fcntl.h>
#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <sys/syscall.h>

enum {
    LOOK_EVERY_MS = 100,
    /* A writer that the kernel throttles wakes five times a second, but uses far less than this. */
    COMPUTING_US = 2000,
    /* On a busy disk a sync waits for the writes of others, and that is no stall. */
    SYNC_PATIENCE_MS = 10000,
};

struct progress {
    guint64 writes;
    gint64 cpu_us;
};

struct watchdog {
    void (*on_stall)(void *context);
    void *context;
    clockid_t cpu_clock;
    int io_counts;   /* -1 if the kernel keeps none */
    int system_call; /* the same */
    _Atomic bool fed;
    GThread *thread;
    GAsyncQueue *stop;
};

static struct progress progress_of(const struct watchdog *watchdog)
{
    static const char label[] = "syscw:";
    char text[256] = "";
    const char *writes =
        pread(watchdog->io_counts, text, sizeof text - 1, 0) > 0 ? strstr(text, label) : NULL;
    struct timespec cpu = {0};
    clock_gettime(watchdog->cpu_clock, &cpu);
    return (struct progress){writes ? g_ascii_strtoull(writes + strlen(label), NULL, 10) : 0,
                             cpu.tv_sec * G_USEC_PER_SEC + cpu.tv_nsec / 1000};
}

static gint64 patience_ms(const struct watchdog *watchdog)
{
    char text[16] = "";
    gint64 call = pread(watchdog->system_call, text, sizeof text - 1, 0) > 0
                      ? g_ascii_strtoll(text, NULL, 10)
                      : -1;
    return call == SYS_fsync || call == SYS_fdatasync ? SYNC_PATIENCE_MS : WATCHDOG_PATIENCE_MS;
}

/* Time is counted in looks, so that none passes while the whole process stands still. */
static gpointer watch(gpointer data)
{
    struct watchdog *watchdog = data;
    struct progress last = progress_of(watchdog);
    for (gint64 stuck_ms = 0;
         !g_async_queue_timeout_pop(watchdog->stop, LOOK_EVERY_MS * G_TIME_SPAN_MILLISECOND);) {
        struct progress now = progress_of(watchdog);
        if (atomic_exchange(&watchdog->fed, false) || now.writes != last.writes ||
            now.cpu_us - last.cpu_us >= COMPUTING_US) {
            last = now;
            stuck_ms = 0;
        } else if ((stuck_ms += LOOK_EVERY_MS) >= patience_ms(watchdog)) {
            watchdog->on_stall(watchdog->context);
        }
    }
    return NULL;
}

struct watchdog *watchdog_new(void (*on_stall)(void *context), void *context)
{
    struct watchdog *watchdog = g_new(struct watchdog, 1);
    *watchdog = (struct watchdog){
        .on_stall = on_stall,
        .context = context,
        .io_counts = open("/proc/thread-self/io", O_RDONLY | O_CLOEXEC),
        .system_call = open("/proc/thread-self/syscall", O_RDONLY | O_CLOEXEC),
        .stop = g_async_queue_new(),
    };
    pthread_getcpuclockid(pthread_self(), &watchdog->cpu_clock);
    watchdog->thread = g_thread_new("oplog-watch", watch, watchdog);
    return watchdog;
}

void watchdog_free(struct watchdog *watchdog)
{
    g_async_queue_push(watchdog->stop, watchdog);
    g_thread_join(watchdog->thread);
    g_async_queue_unref(watchdog->stop);
    fd_clear(&watchdog->io_counts);
    fd_clear(&watchdog->system_call);
    g_free(watchdog);
}

void watchdog_feed(struct watchdog *watchdog)
{
    atomic_store_explicit(&watchdog->fed, true, memory_order_relaxed);
}
