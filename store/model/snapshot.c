#include "store/model/snapshot.h"

#include "base/text.h"

#include <inttypes.h>

const char *snapshot_kind_name(enum snapshot_kind kind)
{
    static const char *const names[SNAPSHOT_KINDS] = {"crash", "hang", "asked"};
    return names[kind];
}

struct snapshot *snapshot_new(const struct snapshot *facts)
{
    struct snapshot *snapshot = g_memdup2(facts, sizeof *facts);
    snapshot->frames = g_array_new(FALSE, FALSE, sizeof(struct snapshot_frame));
    return snapshot;
}

void snapshot_free(struct snapshot *snapshot)
{
    g_array_unref(snapshot->frames);
    g_free(snapshot);
}

char *snapshot_signal_text(const struct snapshot *crash)
{
    GString *text = g_string_new(crash->signal ?: "a signal");
    if (crash->has_address)
        g_string_append_printf(text, " at address 0x%" PRIx64, crash->address);
    if (crash->is_worker)
        g_string_append(text, ", on a worker thread");
    return g_string_free(text, FALSE);
}

guint snapshots_latest(const GPtrArray *snapshots)
{
    struct snapshot **all = (struct snapshot **)snapshots->pdata;
    guint first = snapshots->len - 1;
    while (first && all[first - 1]->at_ns == all[first]->at_ns)
        first--;
    return first;
}

const char *snapshot_function(const struct snapshot *snapshot)
{
    static char *const runtimes[] = {"libc.so*", "libc-*",   "libm.so*",   "libm-*", "libpthread*",
                                     "libgcc*",  "libgomp*", "libstdc++*", NULL};
    for (guint depth = 0; depth < snapshot->frames->len; depth++) {
        const struct snapshot_frame *frame =
            &g_array_index(snapshot->frames, struct snapshot_frame, depth);
        if (frame->function && frame->library && !text_matches_any(runtimes, frame->library))
            return frame->function;
    }
    return NULL;
}
