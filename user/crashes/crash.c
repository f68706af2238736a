#include "user/crashes/crash.h"

#include <signal.h>
#include <string.h>

struct crashes {
    struct log_writer *writer;
    struct catalog *catalog;
    int64_t origin_ns;
    GPtrArray *pending; /* of struct snapshot */
};

struct crashes *crashes_new(struct log_writer *writer, struct catalog *catalog, int64_t origin_ns)
{
    struct crashes crashes = {writer, catalog, origin_ns,
                              g_ptr_array_new_with_free_func((GDestroyNotify)snapshot_free)};
    return g_memdup2(&crashes, sizeof crashes);
}

void crashes_free(struct crashes *crashes)
{
    g_ptr_array_unref(crashes->pending);
    g_free(crashes);
}

/* Cheaply, since HotSpot faults on purpose, in its own code and in the code that it generates. */
static bool may_be_libnd4j(const struct thread_copy *copy, const GArray *mapped)
{
    const struct mapped *library = copy ? mapped_at(mapped, copy->registers[REGISTER_IP]) : NULL;
    if (!copy ||
        (library ? library->role == ROLE_JVM : thread_copy_mentions(copy, mapped, ROLE_JVM)))
        return false;
    return thread_copy_mentions(copy, mapped, ROLE_COMPUTES);
}

static struct snapshot *examine(const struct fault_event *fault, const struct thread_copy *copy,
                                const struct process *process, GArray *mapped, int64_t own,
                                const GArray *all)
{
    const char *name = sigabbrev_np((int)fault->signal);
    if (!name || (own == NO_OP && !may_be_libnd4j(copy, mapped)))
        return NULL;
    g_autofree char *signal = g_strconcat("SIG", name, NULL);
    g_autoptr(Snapshot) crash = snapshot_new(&(struct snapshot){
        SNAPSHOT_CRASH, process->id, own, .tid = fault->tid, .signal = g_intern_string(signal),
        .has_address = fault->has_address, .address = fault->address,
        .cut = "there was no room to copy the stack"});
    if (!copy)
        return g_steal_pointer(&crash);

    g_autoptr(Unwinder) unwinder = unwinder_new(mapped);
    struct unwound unwound = unwinder_walk(unwinder, copy, crash);
    /* Generated kernels cannot be unwound, and there the words on the stack have to do. */
    if (own == NO_OP && !unwound.computes && (unwound.from_java || !crash->cut))
        return NULL;
    unwinder_name(unwinder, crash);
    crash->is_worker = own == NO_OP && !unwound.from_java;
    const struct running *served =
        crash->is_worker ? running_served(all, process, copy, unwound) : NULL;
    if (served)
        crash->op = served->op;
    return g_steal_pointer(&crash);
}

const struct snapshot *crashes_find(const struct crashes *crashes, int64_t op)
{
    for (guint i = 0; i < crashes->pending->len; i++)
        if (((struct snapshot *)crashes->pending->pdata[i])->op == op)
            return crashes->pending->pdata[i];
    return NULL;
}

static bool has_faulted(const struct crashes *crashes, const struct process *process)
{
    for (guint i = 0; i < crashes->pending->len; i++)
        if (((struct snapshot *)crashes->pending->pdata[i])->process == process->id)
            return true;
    return false;
}

void crashes_take_fault(struct crashes *crashes, const struct fault_event *fault,
                        const struct thread_copy *copy, int64_t own, const GArray *all)
{
    const struct process *process = catalog_process(crashes->catalog, fault->image);
    if (!process)
        return;
    bool is_first = own == NO_OP ? !has_faulted(crashes, process) : !crashes_find(crashes, own);
    g_autoptr(GArray) mapped = libraries_of(catalog_libraries(crashes->catalog), process->id);
    struct snapshot *crash = is_first ? examine(fault, copy, process, mapped, own, all) : NULL;
    if (crash) {
        crash->at_ns = (int64_t)(fault->time_ns - crashes->origin_ns);
        g_ptr_array_add(crashes->pending, crash);
    }
    /* It may be the last word of the process: only a thread that has run an op reports its exit. */
    if (fault->signal == SIGABRT)
        crashes_end_process(crashes, process);
}

void crashes_end_op(struct crashes *crashes, int64_t op, bool fatal)
{
    const struct snapshot *crash = crashes_find(crashes, op);
    if (crash && fatal)
        log_writer_add_snapshot(crashes->writer, crash);
    if (crash)
        g_ptr_array_remove(crashes->pending, (gpointer)crash);
}

void crashes_end_process(struct crashes *crashes, const struct process *process)
{
    for (guint i = crashes->pending->len; i-- > 0;) {
        const struct snapshot *crash = crashes->pending->pdata[i];
        if (crash->process != process->id || crash->op != NO_OP)
            continue;
        log_writer_add_snapshot(crashes->writer, crash);
        g_ptr_array_remove_index(crashes->pending, i);
    }
}
