#include "user/process/tracee.h"

#include "base/text.h"
#include "user/jvm/namer.h"
#include "user/libnd4j/instrument.h"
#include "user/libnd4j/op_names.h"
#include "user/probes/kernel.h"
#include "user/process/environment.h"

#include <stdatomic.h>

struct tracee {
    const struct recording *recording;
    struct proc proc;
    uint32_t image;
    struct namer *namer;

    /* The attaching thread's. */
    struct placer *placer;
    struct first_calls *first_calls;
    enum convention convention;
    bool holds_references;
    bool needs_memory_stubs;

    _Atomic enum tracee_state state;
    _Atomic bool examined; /* at least once */
    GMutex lock;
    GHashTable *probed; /* the identities of the libraries that have been dealt with */
};

struct tracee *tracee_new(const struct recording *recording, pid_t pid, uint32_t image)
{
    struct proc proc;
    if (!proc_open(&proc, pid, NULL))
        return NULL;
    struct tracee *tracee = g_atomic_rc_box_new0(struct tracee);
    tracee->recording = recording;
    tracee->proc = proc;
    tracee->image = image;
    tracee->namer =
        namer_new(recording->catalog, recording->messages, probes_shared(recording->probes));
    g_mutex_init(&tracee->lock);
    tracee->probed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    tracee->placer = placer_new(recording->probes, pid);
    tracee->first_calls = first_calls_new(pid);
    return tracee;
}

struct tracee *tracee_ref(struct tracee *tracee)
{
    return g_atomic_rc_box_acquire(tracee);
}

static void tracee_clear(gpointer data)
{
    struct tracee *tracee = data;
    probes_forget(tracee->recording->probes, tracee->image);
    placer_free(tracee->placer);
    first_calls_free(tracee->first_calls);
    if (tracee->recording->tracer)
        tracer_detach(tracee->recording->tracer, tracee->image);
    namer_free(tracee->namer);
    g_hash_table_unref(tracee->probed);
    g_mutex_clear(&tracee->lock);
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

bool tracee_is_jvm(const struct tracee *tracee)
{
    g_autoptr(GPtrArray) mappings = proc_mappings(&tracee->proc, NULL);
    return mappings && mappings_find(mappings, "libjvm.so");
}

/* Nothing is probed in a process that does not use ND4J, or that cannot be recorded. */
static const struct mapping *next_library(struct tracee *tracee, const GPtrArray *mappings)
{
    if (tracee->state == TRACEE_REFUSED || !mappings_find(mappings, LIBND4J_JNI_GLOB))
        return NULL;
    const struct mapping *next = NULL;
    g_mutex_lock(&tracee->lock);
    for (guint i = 0; i < mappings->len && !next; i++) {
        const struct mapping *mapping = mappings->pdata[i];
        if (instrument_wants(mapping) && !g_hash_table_contains(tracee->probed, mapping->identity))
            next = mapping;
    }
    g_mutex_unlock(&tracee->lock);
    return next;
}

bool tracee_has_new_library(struct tracee *tracee)
{
    g_autoptr(GPtrArray) mappings = proc_mappings(&tracee->proc, NULL);
    return mappings && next_library(tracee, mappings);
}

bool tracee_slipped(const struct tracee *tracee)
{
    return tracee->examined && !probes_are_watching(tracee->recording->probes, tracee->image);
}

uint32_t tracee_name_stack(struct tracee *tracee, const struct stack_request *request)
{
    return namer_name(tracee->namer, request);
}

bool tracee_name_scope(struct tracee *tracee, const struct scope_request *request)
{
    return namer_name_scope(tracee->namer, request);
}

void tracee_finish(struct tracee *tracee)
{
    namer_finish(tracee->namer);
    /* It may have opened more jars since it loaded libnd4j. */
    if (tracee->state == TRACEE_RECORDED && proc_is_alive(&tracee->proc))
        locations_note(tracee->recording->locations, &tracee->proc);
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
    g_array_append_vals(points, &(struct probe_point){.offset = hook->offset}, 1);
    return placer_add(tracee->placer, PROBE_LIBRARIES_CHANGED, linker, points, error);
}

static bool publish_ops(const struct tracee *tracee, const struct library *libnd4j,
                        const struct release *release, GError **error)
{
    const struct recording *recording = tracee->recording;
    g_autoptr(GArray) ops = op_names_list(recording->entries, libnd4j, release);
    bool any_selected = false;
    for (guint i = 0; i < ops->len; i++) {
        struct named_op *op = &g_array_index(ops, struct named_op, i);
        any_selected |= op->rule.selected =
            text_matches_any(recording->options->op_globs, op->name);
        catalog_add_op_name(recording->catalog, op->key, op->name);
        if (!probes_add_rule(recording->probes, op->key, op->rule, error))
            return false;
    }
    if (!any_selected)
        messages_say(recording->messages,
                     "--op matches no op of ND4J %s, so no values will be kept", release->name);
    return true;
}

static void describe(const struct tracee *tracee, const GPtrArray *mappings,
                     const struct library *libnd4j, const struct release *release, const char *jdk)
{
    struct catalog *catalog = tracee->recording->catalog;
    g_auto(GStrv) words = proc_read_words(&tracee->proc, "cmdline");
    struct process process = {.id = tracee->image,
                              .pid = tracee->proc.pid,
                              .host = g_intern_string(g_get_host_name()),
                              .command = environment_command(words, tracee->recording->options),
                              .release = release->name,
                              .jdk = jdk};
    environment_find_executor(words, &process);
    catalog_add_process(catalog, &process);
    catalog_add_setting(catalog, process.id, "build", "%s", release->build);
    catalog_add_setting(catalog, process.id, "build id", "%s", libnd4j->build_id ?: "none");
    environment_add_process(catalog, process.id, &tracee->proc, mappings);
    locations_note(tracee->recording->locations, &tracee->proc);
}

/* beta6 exports none of the functions that allocate. */
static bool follows_memory(const struct tracee *tracee)
{
    return tracee->recording->options->memory && tracee->convention != CONVENTION_POINTER;
}

static struct instrumenting work_of(const struct tracee *tracee)
{
    return (struct instrumenting){
        tracee->placer,         tracee->first_calls,      tracee->recording->entries,
        &tracee->proc,          tracee->convention,       namer_native(tracee->namer),
        follows_memory(tracee), tracee->holds_references, tracee->needs_memory_stubs};
}

/* `opened` is one of them that need not be read again, or NULL. */
static bool probe_libraries(struct tracee *tracee, const GPtrArray *mappings,
                            const struct library *opened, GError **error)
{
    struct instrumenting work = work_of(tracee);
    for (const struct mapping *mapping; (mapping = next_library(tracee, mappings));) {
        bool is_open = opened && opened->start == mapping->start;
        g_autoptr(Library) library = is_open ? NULL : library_open(&tracee->proc, mapping, error);
        if (!(is_open || library) || !instrument(&work, library ?: opened, error))
            return false;
        g_mutex_lock(&tracee->lock);
        g_hash_table_add(tracee->probed, g_strdup(mapping->identity));
        g_mutex_unlock(&tracee->lock);
    }
    libraries_note(catalog_libraries(tracee->recording->catalog), tracee->image, &tracee->proc,
                   mappings);
    return true;
}

static void locate_libraries(const struct tracee *tracee, struct target *target)
{
    g_autoptr(GArray) all =
        libraries_of(catalog_libraries(tracee->recording->catalog), tracee->image);
    for (guint i = 0; i < all->len; i++) {
        const struct mapped *library = &g_array_index(all, struct mapped, i);
        if (g_str_has_prefix(library->name, "libgomp")) {
            target->openmp_begin = library->start;
            target->openmp_end = library->end;
        } else if (library->role == ROLE_JVM) {
            target->libjvm_begin = library->start;
            target->libjvm_end = library->end;
        }
    }
}

static bool start_recording(struct tracee *tracee, const GPtrArray *mappings, bool in_time,
                            GError **error)
{
    const struct recording *recording = tracee->recording;
    struct release release;
    g_autoptr(Library) libnd4j = library_find(&tracee->proc, mappings, LIBND4J_GLOB, error);
    if (!libnd4j || !kernel_spares(recording->probes, &tracee->proc, error) ||
        !release_identify(libnd4j, &release, error))
        return false;
    tracee->convention = release.convention;
    struct instrumenting work = work_of(tracee);
    tracee->holds_references = instrument_references(&work, mappings);
    if (in_time && probes_are_classic(recording->probes))
        instrument_on_demand(&work, mappings);
    if (recording->tracer)
        tracer_attach(recording->tracer, tracee->proc.pid, tracee->image, libnd4j);
    if (!publish_ops(tracee, libnd4j, &release, error) ||
        !probe_libraries(tracee, mappings, libnd4j, error))
        return false;
    if (release.on_device)
        messages_say(recording->messages,
                     "pid %d keeps its arrays on a GPU, so their values are not recorded",
                     tracee->proc.pid);

    if (recording->options->memory && !follows_memory(tracee))
        messages_say(recording->messages,
                     "pid %d uses ND4J %s, whose memory cannot be followed; the rest is recorded",
                     tracee->proc.pid, release.name);

    struct target target = {*release.abi, .on_device = release.on_device};
    locate_libraries(tracee, &target);
    const char *jdk = namer_start(tracee->namer, &tracee->proc, tracee->image, mappings,
                                  recording->options, &target);
    describe(tracee, mappings, libnd4j, &release, jdk);
    if (follows_memory(tracee) && !namer_sees_copies(tracee->namer))
        messages_say(recording->messages,
                     "pid %d: its Java objects cannot be read, so a stale array is not noticed "
                     "if Java copies it before an op uses it",
                     tracee->proc.pid);
    tracee->needs_memory_stubs = follows_memory(tracee) && !target.jvm.thread_sp;
    if (tracee->needs_memory_stubs && !instrument_memory_stubs(&work, mappings, error))
        return false;
    return probes_add_target(recording->probes, tracee->image, &target, error);
}

/* After probes have been placed. `late` says that no hold covered that from its start. */
static void report_missed_ops(struct tracee *tracee, bool late)
{
    if (first_calls_settle(tracee->first_calls, tracee->placer) && (late || tracee_slipped(tracee)))
        catalog_add_loss(tracee->recording->catalog, LOSS_PROCESS,
                         "pid %d ran on before the probes were ready: some ops may be missing",
                         tracee->proc.pid);
}

bool tracee_bind(struct tracee *tracee, const char *symbol, GError **error)
{
    if (instrument_binding(tracee->placer, symbol, error)) {
        report_missed_ops(tracee, false);
        return true;
    }
    g_prefix_error(error, "cannot record all of pid %d: ", tracee->proc.pid);
    return false;
}

static enum tracee_state examine(struct tracee *tracee, enum occasion occasion, GError **error)
{
    /* Watch first and look second, so that no load falls between the two. */
    if (!tracee->examined && !watch_linker(tracee, error))
        return TRACEE_REFUSED;
    bool slipped = tracee_slipped(tracee), late = slipped || occasion == OCCASION_RUNNING;
    probes_watch(tracee->recording->probes, tracee->image);
    tracee->examined = true;
    enum tracee_state state = tracee->state;
    /* After a failed hold, any method may have been bound unseen. */
    if (slipped && !instrument_binding(tracee->placer, NULL, error))
        return TRACEE_REFUSED;
    report_missed_ops(tracee, late);
    g_autoptr(GPtrArray) mappings = proc_mappings(&tracee->proc, NULL);
    if (!mappings || !next_library(tracee, mappings))
        return state;
    if (state == TRACEE_WAITING
            ? !start_recording(tracee, mappings, occasion == OCCASION_HELD && !late, error)
            : !probe_libraries(tracee, mappings, NULL, error))
        return TRACEE_REFUSED;
    report_missed_ops(tracee, late);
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
        probes_watch(tracee->recording->probes, tracee->image);
    }
    tracee->state = state;
    return state;
}
