#include "user/process/tracee.h"

#include "base/text.h"
#include "user/libnd4j/instrument.h"
#include "user/libnd4j/op_names.h"
#include "user/process/environment.h"
#include "user/stacks/java.h"

#include <stdatomic.h>

struct tracee {
    const struct tracing *tracing;
    struct proc proc;
    uint32_t image;
    struct native_names *native_names;

    /* The attaching thread's. */
    GPtrArray *links;
    bool watching;

    _Atomic enum tracee_state state;
    struct java_names *_Atomic java_names; /* set before the first op */
    _Atomic bool examined;                 /* at least once */
    uint32_t failed_holds;
};

struct tracee *tracee_new(const struct tracing *tracing, pid_t pid, uint32_t image)
{
    struct proc proc;
    if (!proc_open(&proc, pid, NULL))
        return NULL;
    struct tracee *tracee = g_atomic_rc_box_new0(struct tracee);
    tracee->tracing = tracing;
    tracee->proc = proc;
    tracee->image = image;
    tracee->native_names = native_names_new();
    tracee->links = g_ptr_array_new();
    return tracee;
}

struct tracee *tracee_ref(struct tracee *tracee)
{
    return g_atomic_rc_box_acquire(tracee);
}

static void tracee_clear(gpointer data)
{
    struct tracee *tracee = data;
    probes_forget(tracee->tracing->probes, tracee->image);
    probes_detach(tracee->tracing->probes, tracee->links);
    if (tracee->java_names)
        java_names_free(tracee->java_names);
    native_names_free(tracee->native_names);
    proc_close(&tracee->proc);
}

void tracee_unref(struct tracee *tracee)
{
    g_atomic_rc_box_release_full(tracee, tracee_clear);
}

pid_t tracee_pid(const struct tracee *tracee)
{
    return tracee->proc.pid;
}

static bool has_mapped(const struct tracee *tracee, const char *glob)
{
    g_autoptr(GPtrArray) mappings = proc_mappings(&tracee->proc, NULL);
    return mappings && mappings_find(mappings, glob);
}

bool tracee_is_jvm(const struct tracee *tracee)
{
    return tracee->state == TRACEE_RECORDED || has_mapped(tracee, "libjvm.so");
}

bool tracee_has_new_library(const struct tracee *tracee)
{
    return tracee->state == TRACEE_WAITING && has_mapped(tracee, LIBND4J_JNI_GLOB);
}

bool tracee_slipped(const struct tracee *tracee)
{
    return tracee->examined && !probes_are_watching(tracee->tracing->probes, tracee->image);
}

uint32_t tracee_name_stack(struct tracee *tracee, const struct stack_request *request)
{
    uint32_t failed_holds = probes_shared(tracee->tracing->probes)->failed_holds;
    if (failed_holds != tracee->failed_holds)
        java_names_forget(tracee->java_names);
    tracee->failed_holds = failed_holds;

    struct stack *stack = stack_new();
    native_names_add_frames(tracee->native_names, request->entry, request->stub, stack);
    java_names_add_frames(tracee->java_names, request, stack);
    return catalog_add_stack(tracee->tracing->catalog, stack);
}

static bool watch_linker(struct tracee *tracee, GError **error)
{
    g_autoptr(GPtrArray) mappings = proc_mappings(&tracee->proc, error);
    if (!mappings)
        return false;
    /* A static program can load nothing. */
    const struct mapping *mapping = mappings_find(mappings, "ld-*.so*");
    if (!mapping)
        return true;
    g_autoptr(Library) linker = library_open(&tracee->proc, mapping, error);
    if (!linker)
        return false;
    const struct symbol *hook = library_symbol(linker, "_dl_debug_state");
    if (!hook)
        return fail(error, "its %s does not export _dl_debug_state", linker->name);
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(struct probe_point));
    g_array_append_vals(points, &(struct probe_point){hook->offset}, 1);
    return probes_attach(tracee->tracing->probes, PROBE_LIBRARIES_CHANGED, tracee->proc.pid,
                         linker->file, points, tracee->links, error);
}

static bool publish_ops(const struct tracee *tracee, const struct library *libnd4j,
                        const struct release *release, GError **error)
{
    const struct tracing *tracing = tracee->tracing;
    g_autoptr(GArray) ops = op_names_list(libnd4j, release);
    bool any_selected = false;
    for (guint i = 0; i < ops->len; i++) {
        struct named_op *op = &g_array_index(ops, struct named_op, i);
        any_selected |= op->rule.selected = text_matches_any(tracing->options->op_globs, op->name);
        catalog_add_op_name(tracing->catalog, op->key, op->name);
        if (!probes_add_rule(tracing->probes, op->key, op->rule, error))
            return false;
    }
    if (!any_selected)
        voice_say(tracing->voice, "--op matches no op of ND4J %s, so no values will be kept",
                  release->name);
    return true;
}

/* Ops and values are recorded even if no Java frame can be named. */
static struct hotspot read_jvm(struct tracee *tracee, const GPtrArray *mappings)
{
    struct catalog *catalog = tracee->tracing->catalog;
    struct hotspot hotspot;
    g_autoptr(GError) error = NULL;
    if (!hotspot_read(&hotspot, &tracee->proc, mappings, &error)) {
        catalog_add_loss(catalog, LOSS_STACKS, "the ops of pid %d have no Java frames: %s",
                         tracee->proc.pid, error->message);
    } else if (!hotspot.abi.unloaded_classes) {
        catalog_add_setting(catalog, tracee->image, "class unloading", "not seen");
        voice_say(
            tracee->tracing->voice,
            "pid %d runs with -XX:-UsePerfData: if it unloads classes, stacks may be misnamed",
            tracee->proc.pid);
    }
    tracee->java_names = java_names_new(tracee->proc.pid, &hotspot);
    return hotspot;
}

static void describe(const struct tracee *tracee, const GPtrArray *mappings,
                     const struct library *libnd4j, const struct release *release, const char *jdk)
{
    struct catalog *catalog = tracee->tracing->catalog;
    g_auto(GStrv) words = proc_read_words(&tracee->proc, "cmdline");
    struct process process = {tracee->image,
                              tracee->proc.pid,
                              g_intern_string(g_get_host_name()),
                              environment_command(words),
                              release->name,
                              jdk};
    catalog_add_process(catalog, &process);
    catalog_add_setting(catalog, process.id, "build", "%s", release->build);
    catalog_add_setting(catalog, process.id, "build id", "%s", libnd4j->build_id ?: "none");
    environment_add_process(catalog, process.id, &tracee->proc, mappings);
}

static bool record(struct tracee *tracee, const GPtrArray *mappings, GError **error)
{
    const struct tracing *tracing = tracee->tracing;
    struct instrumenting job = {tracing->probes, tracing->entries,     &tracee->proc,
                                mappings,        tracee->native_names, tracee->links};
    struct release release;
    g_autoptr(Library) libnd4j = library_find(&tracee->proc, mappings, LIBND4J_GLOB, error);
    if (!libnd4j || !release_identify(libnd4j, &release, error) ||
        !publish_ops(tracee, libnd4j, &release, error) ||
        !instrument_libnd4j(&job, libnd4j, &release, error))
        return false;
    struct hotspot hotspot = read_jvm(tracee, mappings);
    describe(tracee, mappings, libnd4j, &release, hotspot.version);
    struct target target = {*release.abi, hotspot.abi};
    return probes_add_target(tracing->probes, tracee->image, &target, error);
}

static enum tracee_state examine(struct tracee *tracee, enum occasion occasion, GError **error)
{
    /* Watch first and look second, so that no load falls between the two. */
    if (!tracee->examined && !watch_linker(tracee, error))
        return TRACEE_REFUSED;
    bool late = occasion == OCCASION_RUNNING || tracee_slipped(tracee);
    probes_watch(tracee->tracing->probes, tracee->image);
    tracee->examined = true;
    enum tracee_state state = tracee->state;
    if (state != TRACEE_WAITING)
        return state;
    g_autoptr(GPtrArray) mappings = proc_mappings(&tracee->proc, error);
    if (mappings && !mappings_find(mappings, LIBND4J_JNI_GLOB))
        return TRACEE_WAITING;
    if (!mappings || !record(tracee, mappings, error))
        return TRACEE_REFUSED;
    if (late || tracee_slipped(tracee))
        catalog_add_loss(tracee->tracing->catalog, LOSS_PROCESS,
                         "pid %d loaded libnd4j before the probes were ready: its first ops may "
                         "be missing",
                         tracee->proc.pid);
    return TRACEE_RECORDED;
}

enum tracee_state tracee_examine(struct tracee *tracee, enum occasion occasion, GError **error)
{
    g_autoptr(GError) cause = NULL;
    enum tracee_state state = examine(tracee, occasion, &cause);
    /* If it lived long enough to matter, the probes have counted it as unwatched. */
    if (cause && !tracee->examined && !proc_is_alive(&tracee->proc))
        return TRACEE_WAITING;
    if (cause) {
        error_set(error, "cannot record pid %d: %s", tracee->proc.pid, cause->message);
        probes_watch(tracee->tracing->probes, tracee->image);
    }
    tracee->state = state;
    return state;
}
