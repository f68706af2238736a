#include "user/memory/resident.h"

#include "base/fd.h"
#include "base/units.h"

#include <fcntl.h>

#define SAMPLE_EVERY_NS (10 * NS_PER_MS)
/* A sample is stored if it has moved by this share, or is the last. */
enum { NOTABLE_SHARE = 128 };

struct sampled {
    int statm; /* -1 once the process has ended */
    struct memory_sample latest, stored;
};

struct resident {
    struct log_writer *writer;
    GArray *processes; /* of struct sampled */
    int64_t due_ns;
};

static void sampled_clear(gpointer sampled)
{
    fd_clear(&((struct sampled *)sampled)->statm);
}

struct resident *resident_new(struct log_writer *writer)
{
    struct resident resident = {writer, g_array_new(FALSE, FALSE, sizeof(struct sampled)), 0};
    g_array_set_clear_func(resident.processes, sampled_clear);
    return g_memdup2(&resident, sizeof resident);
}

void resident_free(struct resident *resident)
{
    g_array_unref(resident->processes);
    g_free(resident);
}

/* 0 for a process that has ended. */
static int64_t read_resident_bytes(int statm)
{
    char text[128] = "";
    const char *second = pread(statm, text, sizeof text - 1, 0) > 0 ? strchr(text, ' ') : NULL;
    return second ? g_ascii_strtoll(second, NULL, 10) * sysconf(_SC_PAGESIZE) : 0;
}

static void store(struct resident *resident, struct sampled *sampled)
{
    if (sampled->latest.at_ns != sampled->stored.at_ns)
        log_writer_add_memory_sample(resident->writer, &sampled->latest);
    sampled->stored = sampled->latest;
}

void resident_sample(struct resident *resident, const GPtrArray *processes, int64_t now_ns)
{
    if (now_ns < resident->due_ns)
        return;
    resident->due_ns = now_ns + SAMPLE_EVERY_NS;
    while (resident->processes->len < processes->len) {
        const struct process *process = processes->pdata[resident->processes->len];
        g_autofree char *path = g_strdup_printf("/proc/%" G_GINT64_FORMAT "/statm", process->pid);
        struct sampled sampled = {open(path, O_RDONLY | O_CLOEXEC), .latest.process = process};
        g_array_append_val(resident->processes, sampled);
    }
    for (guint i = 0; i < resident->processes->len; i++) {
        struct sampled *sampled = &g_array_index(resident->processes, struct sampled, i);
        int64_t bytes = sampled->statm < 0 ? 0 : read_resident_bytes(sampled->statm);
        if (!bytes) {
            fd_clear(&sampled->statm);
            continue;
        }
        sampled->latest =
            (struct memory_sample){sampled->latest.process, now_ns, SAMPLE_RESIDENT, bytes};
        if (ABS(bytes - sampled->stored.bytes) > bytes / NOTABLE_SHARE)
            store(resident, sampled);
    }
}

void resident_finish(struct resident *resident)
{
    for (guint i = 0; i < resident->processes->len; i++)
        store(resident, &g_array_index(resident->processes, struct sampled, i));
}
