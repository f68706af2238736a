#include "user/crashes/threads.h"

#include "user/crashes/sample.h"

struct census {
    const GArray *running;
    guint wanted;
    const struct snapshot *facts;
    GPtrArray *snapshots; /* first those of the ops' own threads, in their order */
    const struct process *process;
    GArray *mapped;
    struct unwinder *unwinder;
    struct thread_copy copy;
};

static const struct running *op_at(const struct census *census, guint index)
{
    return &g_array_index(census->running, struct running, index);
}

static const char *state_of(const struct live_thread *thread)
{
    return thread->is_busy ? "busy" : "blocked";
}

static void take_own_thread(struct census *census, const struct live_thread *thread,
                            struct snapshot *snapshot)
{
    snapshot->state = state_of(thread);
    snapshot->cut = sample_take(thread, &census->copy);
    if (snapshot->cut)
        return;
    unwinder_walk(census->unwinder, &census->copy, snapshot);
    unwinder_name(census->unwinder, snapshot);
}

static void take_other_thread(struct census *census, const struct live_thread *thread)
{
    if (thread->is_delicate || sample_take(thread, &census->copy) ||
        !thread_copy_mentions(&census->copy, census->mapped, ROLE_COMPUTES))
        return;
    g_autoptr(Snapshot) found = snapshot_new(census->facts);
    struct unwound unwound = unwinder_walk(census->unwinder, &census->copy, found);
    bool is_generated = !unwound.computes && found->cut &&
                        !thread_copy_mentions(&census->copy, census->mapped, ROLE_JVM);
    if (unwound.from_java || !(unwound.computes || is_generated))
        return;
    unwinder_name(census->unwinder, found);
    const struct running *served =
        running_served(census->running, census->process, &census->copy, unwound);
    for (guint i = 0; i < census->wanted; i++) {
        const struct running *op = op_at(census, i);
        if (op->process != census->process || (served && served != op))
            continue;
        struct snapshot *snapshot = snapshot_new(census->snapshots->pdata[i]);
        snapshot->tid = thread->proc.pid;
        snapshot->is_worker = true;
        snapshot->state = state_of(thread);
        snapshot->cut = found->cut;
        g_array_append_vals(snapshot->frames, found->frames->data, found->frames->len);
        g_ptr_array_add(census->snapshots, snapshot);
    }
}

static void take_thread(struct census *census, const struct live_thread *thread)
{
    for (guint i = 0; i < census->running->len; i++) {
        if (op_at(census, i)->process != census->process ||
            op_at(census, i)->tid != thread->proc.pid)
            continue;
        if (i < census->wanted)
            take_own_thread(census, thread, census->snapshots->pdata[i]);
        return;
    }
    take_other_thread(census, thread);
}

static void take_process(struct census *census, struct libraries *libraries)
{
    struct proc proc;
    if (!proc_open(&proc, (pid_t)census->process->pid, NULL))
        return;
    g_autoptr(GPtrArray) mappings = proc_mappings(&proc, NULL);
    if (mappings && mappings->len)
        libraries_note(libraries, census->process->id, &proc, mappings);
    g_autoptr(GArray) mapped = census->mapped = libraries_of(libraries, census->process->id);
    G_GNUC_UNUSED g_autoptr(Unwinder) unwinder = census->unwinder = unwinder_new(mapped);
    g_autoptr(ThreadList) list = thread_list_open(&proc);
    for (struct live_thread thread; thread_list_next(list, &thread); proc_close(&thread.proc))
        take_thread(census, &thread);
    proc_close(&proc);
}

GPtrArray *threads_snapshot(struct libraries *libraries, const GArray *running, guint wanted,
                            const struct snapshot *facts)
{
    g_autofree struct census *census = g_new(struct census, 1);
    *census =
        (struct census){.running = running,
                        .wanted = wanted,
                        .facts = facts,
                        .snapshots = g_ptr_array_new_with_free_func((GDestroyNotify)snapshot_free)};
    for (guint i = 0; i < wanted; i++) {
        struct snapshot *own = snapshot_new(facts);
        own->process = op_at(census, i)->process->id;
        own->op = op_at(census, i)->op;
        own->tid = op_at(census, i)->tid;
        own->cut = "the thread has ended";
        g_ptr_array_add(census->snapshots, own);
    }
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < wanted; i++)
        if (g_hash_table_add(done, (gpointer)(census->process = op_at(census, i)->process)))
            take_process(census, libraries);
    return census->snapshots;
}
