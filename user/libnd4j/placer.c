#include "user/libnd4j/placer.h"

#include "base/fd.h"

#include <fcntl.h>

/* Points of one probe in one file. */
struct batch {
    enum probe probe;
    int file;
    GArray *points;
};

struct placer {
    const struct probes *probes;
    pid_t pid;
    GPtrArray *links;
    bool postponing;
    GHashTable *released; /* methods */
    GArray *waiting;      /* of struct batch */
};

static void batch_clear(gpointer data)
{
    struct batch *batch = data;
    fd_clear(&batch->file);
    g_array_unref(batch->points);
}

struct placer *placer_new(const struct probes *probes, pid_t pid)
{
    struct placer placer = {probes,
                            pid,
                            g_ptr_array_new(),
                            false,
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                            g_array_new(FALSE, FALSE, sizeof(struct batch))};
    g_array_set_clear_func(placer.waiting, batch_clear);
    return g_memdup2(&placer, sizeof placer);
}

void placer_free(struct placer *placer)
{
    probes_detach(placer->probes, placer->links);
    g_hash_table_unref(placer->released);
    g_array_unref(placer->waiting);
    g_free(placer);
}

void placer_postpone(struct placer *placer)
{
    placer->postponing = true;
}

bool placer_postpones(const struct placer *placer, const char *method)
{
    return placer->postponing && method && !g_hash_table_contains(placer->released, method);
}

static bool place_due(struct placer *placer, GError **error)
{
    for (guint i = 0; i < placer->waiting->len;) {
        struct batch *batch = &g_array_index(placer->waiting, struct batch, i);
        g_autoptr(GArray) due = g_array_new(FALSE, FALSE, sizeof(struct probe_point));
        for (guint j = batch->points->len; j-- > 0;) {
            struct probe_point point = g_array_index(batch->points, struct probe_point, j);
            if (placer_postpones(placer, point.method))
                continue;
            g_array_append_val(due, point);
            g_array_remove_index_fast(batch->points, j);
        }
        if (!probes_attach(placer->probes, batch->probe, placer->pid, batch->file, due,
                           placer->links, error))
            return false;
        if (batch->points->len)
            i++;
        else
            g_array_remove_index(placer->waiting, i);
    }
    return true;
}

bool placer_add(struct placer *placer, enum probe probe, const struct library *library,
                const GArray *points, GError **error)
{
    struct batch batch = {probe, fcntl(library->file, F_DUPFD_CLOEXEC, 0),
                          g_array_copy((GArray *)points)};
    g_array_append_val(placer->waiting, batch);
    return place_due(placer, error);
}

bool placer_release(struct placer *placer, const char *method, GError **error)
{
    if (method)
        g_hash_table_add(placer->released, g_strdup(method));
    else
        placer->postponing = false;
    return place_due(placer, error);
}
