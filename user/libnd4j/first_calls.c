#include "user/libnd4j/first_calls.h"

#include "user/process/memory.h"

struct pending {
    const char *method;
    struct jump_slot slot; /* all 0 if it has none */
};

struct first_calls {
    pid_t pid;
    GArray *pending;
};

struct first_calls *first_calls_new(pid_t pid)
{
    struct first_calls calls = {pid, g_array_new(FALSE, FALSE, sizeof(struct pending))};
    return g_memdup2(&calls, sizeof calls);
}

void first_calls_free(struct first_calls *calls)
{
    g_array_unref(calls->pending);
    g_free(calls);
}

void first_calls_add(struct first_calls *calls, const struct library *jni, const GArray *stubs)
{
    g_autoptr(GHashTable) slots = library_jump_slots(jni);
    for (guint i = 0; i < stubs->len; i++) {
        struct pending pending = {.method = g_array_index(stubs, struct probe_point, i).method};
        const struct jump_slot *slot = g_hash_table_lookup(slots, pending.method);
        if (slot)
            pending.slot = *slot;
        g_array_append_val(calls->pending, pending);
    }
}

static bool may_have_run(pid_t pid, const struct jump_slot *slot)
{
    struct memory memory = {.pid = pid};
    uint64_t value = memory_pointer(&memory, slot->address);
    return memory.failed || (value != slot->in_file && value != slot->unbound);
}

bool first_calls_settle(struct first_calls *calls, const struct placer *placer)
{
    bool any = false;
    for (guint i = calls->pending->len; i-- > 0;) {
        const struct pending *pending = &g_array_index(calls->pending, struct pending, i);
        if (placer_postpones(placer, pending->method))
            continue;
        any = any || may_have_run(calls->pid, &pending->slot);
        g_array_remove_index_fast(calls->pending, i);
    }
    return any;
}
