#include "user/jvm/namer.h"

#include "user/jvm/java.h"
#include "user/jvm/perf_stacks.h"
#include "user/memory/constants.h"
#include "user/scopes/copies.h"
#include "user/scopes/heap_layout.h"
#include "user/scopes/scopes.h"

struct namer {
    struct catalog *catalog;
    struct messages *messages;
    volatile struct shared *shared;
    struct native_names *native;
    uint32_t failed_holds;

    /* One of the two is set before the first op. */
    struct java_names *_Atomic java;
    struct perf_stacks *_Atomic perf;
    struct scopes *_Atomic scopes; /* NULL if none are recorded */
    struct copies *_Atomic copies; /* NULL unless memory is followed */
};

struct namer *namer_new(struct catalog *catalog, struct messages *messages,
                        volatile struct shared *shared)
{
    struct namer namer = {
        .catalog = catalog, .messages = messages, .shared = shared, .native = native_names_new()};
    return g_memdup2(&namer, sizeof namer);
}

void namer_free(struct namer *namer)
{
    if (namer->java)
        java_names_free(namer->java);
    if (namer->perf)
        perf_stacks_free(namer->perf);
    if (namer->scopes)
        scopes_free(namer->scopes);
    if (namer->copies)
        copies_free(namer->copies);
    native_names_free(namer->native);
    g_free(namer);
}

struct native_names *namer_native(const struct namer *namer)
{
    return namer->native;
}

const char *namer_start(struct namer *namer, const struct proc *proc, int64_t process,
                        const GPtrArray *mappings, const struct options *options,
                        struct target *target)
{
    g_autoptr(VmTables) tables = NULL;
    struct hotspot hotspot;
    g_autoptr(GError) error = NULL;
    if (!hotspot_read(&hotspot, proc, mappings, &tables, &error) || options->perf_map) {
        if (!options->perf_map)
            messages_say(namer->messages,
                         "pid %d: %s; its Java frames will be named from its perf map", proc->pid,
                         error->message);
        target->jvm = (struct jvm_abi){0};
        namer->perf = perf_stacks_new(namer->catalog, namer->messages, proc);
        return hotspot.version;
    }
    if (!hotspot.abi.unloaded_classes) {
        catalog_add_setting(namer->catalog, process, "class unloading", "not seen");
        messages_say(
            namer->messages,
            "pid %d runs with -XX:-UsePerfData: if it unloads classes, stacks may be misnamed",
            proc->pid);
    }
    target->jvm = hotspot.abi;
    struct heap_layout layout = {0};
    if (heap_layout_read(&layout, proc->pid, &hotspot, tables, &error)) {
        target->heap = layout.abi; /* frees go by its count of collections too */
        struct scoped_jvm jvm = {proc->pid, process, namer->catalog, namer->messages,
                                 namer->shared};
        if (!options->no_scopes)
            namer->scopes = scopes_new(&jvm, &layout, tables);
        if (options->memory && !layout.concurrent_collector)
            namer->copies = copies_new(proc->pid, &layout);
    } else if (!options->no_scopes) {
        messages_say(namer->messages, "pid %d: %s; its ops will have no layers or iterations",
                     proc->pid, error->message);
    }
    namer->java = java_names_new(proc->pid, &hotspot);
    return hotspot.version;
}

uint32_t namer_name(struct namer *namer, const struct stack_request *request)
{
    volatile struct mailbox *mailbox = &namer->shared->mailboxes[request->mailbox % MAX_GUARDS];
    mailbox->plan = (struct scope_plan){0};
    struct stack *stack = stack_new();
    native_names_add_frames(namer->native, request->entry, request->stub, stack);
    if (namer->perf)
        return perf_stacks_add(namer->perf, request, stack);

    uint32_t failed_holds = namer->shared->failed_holds;
    if (failed_holds != namer->failed_holds)
        java_names_forget(namer->java);
    namer->failed_holds = failed_holds;
    g_autoptr(GArray) frames = java_names_add_frames(namer->java, request, stack);
    if (namer->scopes)
        mailbox->plan = scopes_plan(namer->scopes, request, frames);
    mailbox->plan.wraps_constant = constants_are_wrapped(stack);
    if (namer->copies)
        mailbox->plan.original = copies_plan(namer->copies, request, frames);
    return catalog_add_stack(namer->catalog, stack);
}

bool namer_sees_copies(const struct namer *namer)
{
    return namer->copies;
}

bool namer_name_scope(struct namer *namer, const struct scope_request *request)
{
    return namer->scopes && scopes_answer(namer->scopes, request);
}

void namer_finish(struct namer *namer)
{
    if (namer->perf)
        perf_stacks_name(namer->perf);
}
