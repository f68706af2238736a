#include "replay/replayer.h"

#include "analysis/ops/semantics.h"
#include "base/memory.h"
#include "base/units.h"

#include <unistd.h>

#define LEAST_TIMEOUT_NS (5 * NS_PER_S)
enum { TIMEOUT_FACTOR = 50, MOST_THREADS = 64, OTHER_THREADS = 4, NUDGES = 3 };

enum { LARGEST_HEAP_BLOCK = 32 << 20, HEAP_BYTES_KEPT = 256 << 20 };

const char *const check_names[CHECKS + 1] = {"repeat",    "layout",  "precision", "threads",
                                             "unwritten", "release", NULL};

struct replayer {
    struct replay_limits limits;
    GPtrArray *libraries;
    GHashTable *workers; /* by library and number of threads */
};

/* One op on one library. */
struct session {
    struct replayer *replayer;
    const struct specimen *specimen;
    struct native_library *library;
    int threads;
    struct replayed *replayed;
    GError *error;
};

struct replayer *replayer_new(struct replay_limits limits)
{
    memory_reuse(LARGEST_HEAP_BLOCK, HEAP_BYTES_KEPT);
    limits.memory_bytes =
        limits.memory_bytes ?: sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2;
    struct replayer replayer = {
        limits, g_ptr_array_new_with_free_func((GDestroyNotify)native_library_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)worker_free)};
    return g_memdup2(&replayer, sizeof replayer);
}

void replayer_free(struct replayer *replayer)
{
    g_hash_table_unref(replayer->workers);
    g_ptr_array_unref(replayer->libraries);
    g_free(replayer);
}

static struct worker *started_worker(struct replayer *replayer, struct native_library *library,
                                     int threads, GError **error)
{
    char key[64];
    g_snprintf(key, sizeof key, "%p %d", library, threads);
    struct worker *worker = g_hash_table_lookup(replayer->workers, key);
    if (!worker)
        g_hash_table_insert(replayer->workers, g_strdup(key),
                            worker = worker_new(library, threads, replayer->limits.memory_bytes));
    return worker_start(worker, error) ? worker : NULL;
}

static const char *setting_of(const struct run *run, const struct process *process,
                              const char *name)
{
    for (guint i = 0; i < run->environment->len; i++) {
        const struct setting *setting = &g_array_index(run->environment, struct setting, i);
        if (setting->process == process->id && g_str_equal(setting->name, name))
            return setting->value;
    }
    return NULL;
}

static int threads_of(const struct run *run, const struct process *process)
{
    const char *count =
        setting_of(run, process, "OMP_NUM_THREADS") ?: setting_of(run, process, "cores");
    return (int)CLAMP(g_ascii_strtoll(count ?: "1", NULL, 10), 1, MOST_THREADS);
}

struct native_library *replayer_add_library(struct replayer *replayer, const char *name,
                                            GError **error)
{
    struct native_library *library = native_library_named(name, error);
    if (library)
        g_ptr_array_add(replayer->libraries, library);
    return library && started_worker(replayer, library, 1, error) ? library : NULL;
}

struct native_library *replayer_library_of(struct replayer *replayer, const struct run *run,
                                           const struct process *process, GError **error)
{
    const struct published_build *build =
        published_build_with(setting_of(run, process, "build id"));
    if (!build || g_str_has_prefix(build->build, "cuda")) {
        error_set(error, "its libnd4j is no published build for CPUs");
        return NULL;
    }
    struct native_library *library = NULL;
    for (guint i = 0; i < replayer->libraries->len && !library; i++)
        if (((struct native_library *)replayer->libraries->pdata[i])->build_id == build->id)
            library = replayer->libraries->pdata[i];
    if (!library && (library = native_library_published(build, error)))
        g_ptr_array_add(replayer->libraries, library);
    return library && started_worker(replayer, library, threads_of(run, process), error) ? library
                                                                                         : NULL;
}

/* NULL if it could not be run at all. */
static struct trial *try(struct session *session, struct variation variation, int threads)
{
    const struct op *op = session->specimen->op;
    int64_t own_ns = CLAMP(op->duration_ns, 0, INT64_MAX / TIMEOUT_FACTOR);
    int64_t timeout_ns =
        session->replayer->limits.timeout_ns ?: MAX(LEAST_TIMEOUT_NS, TIMEOUT_FACTOR * own_ns);
    struct worker *worker = session->error ? NULL
                                           : started_worker(session->replayer, session->library,
                                                            threads, &session->error);
    return worker ? trial_run(worker, session->specimen, variation, timeout_ns) : NULL;
}

static bool has_returned(const struct trial *trial)
{
    return trial && trial->reply.outcome == OUTCOME_RETURNED;
}

/* Whether inputs that are all but the same move the result of a trial about as far as a change. */
static bool is_sensitive(struct session *session, struct variation variation,
                         const struct trial *trial, const struct change *change)
{
    for (variation.nudge = 1; variation.nudge <= NUDGES; variation.nudge++) {
        g_autoptr(Trial) nudged = try(session, variation, session->threads);
        if (has_returned(nudged) && change_is_like(change, trial->outputs, nudged->outputs))
            return true;
    }
    return false;
}

static void add_deviation(struct session *session, struct deviation deviation)
{
    session->replayed->deviations[session->replayed->count++] = deviation;
}

static void compare_with_recording(struct session *session, enum check check,
                                   const struct trial *trial)
{
    const struct specimen *specimen = session->specimen;
    const struct op *op = specimen->op;
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    g_autofree struct elements *recorded = g_new0(struct elements, op->counts[OUTPUTS]);
    bool is_same = true, is_known = true;
    for (unsigned i = 0; i < op->counts[OUTPUTS] && semantics_writes(op); i++) {
        const struct array *output = &op->arrays[OUTPUTS][i];
        struct content content;
        if (!output->layout || !output->layout->length)
            continue;
        bool has_content = log_reader_content(specimen->reader, output, &content);
        struct hash hash = trial->outputs[i].dtype ? hash_of(&trial->outputs[i]) : (struct hash){0};
        if (has_content && hash_equal(&hash, &content.hash)) {
            recent_values_put(specimen->recent, output->content, trial->memory[i]);
            continue;
        }
        void *values = has_content ? log_reader_elements(specimen->reader, output->layout, &content,
                                                         &recorded[i])
                                   : NULL;
        g_ptr_array_add(memory, values);
        recorded[i].dtype = values ? recorded[i].dtype : NULL;
        is_same = false;
        is_known &= values != NULL;
    }
    session->replayed->has_same_bits = is_same;
    session->replayed->is_compared = is_known;
    struct change change = change_between(specimen, recorded, trial->outputs);
    if (change.is_past && !is_sensitive(session, (struct variation){0}, trial, &change))
        add_deviation(session, (struct deviation){check, trial->reply, .change = change});
}

/* An op that failed when it was recorded may fail again, and one that was cut off may return. */
static bool ends_otherwise(const struct op *op, enum check check, enum outcome outcome)
{
    if (outcome == OUTCOME_RETURNED)
        return op->status == OP_CRASHED || (op->status == OP_FAILED && check == CHECK_RELEASE);
    return outcome != OUTCOME_FAILED || op->status != OP_FAILED;
}

/* Returns the trial if it and the recorded op both returned. */
static struct trial *run_as_recorded(struct session *session, enum check check)
{
    const struct op *op = session->specimen->op;
    g_autoptr(Trial) trial = try(session, (struct variation){0}, session->threads);
    if (!trial || trial->reply.outcome == OUTCOME_UNKNOWN) {
        session->replayed->skip = trial ? SKIP_UNKNOWN_CALL : SKIP_TOO_LARGE;
        return NULL;
    }
    if (!has_returned(trial) || op->status != OP_OK) {
        if (ends_otherwise(op, check, trial->reply.outcome))
            add_deviation(session, (struct deviation){check, .reply = trial->reply});
        session->replayed->is_compared = true;
        return NULL;
    }
    session->replayed->duration_ns = trial->reply.duration_ns;
    compare_with_recording(session, check, trial);
    return g_steal_pointer(&trial);
}

static void run_varied(struct session *session, enum check check, const struct trial *plain)
{
    struct variation variation = {.is_contiguous = check == CHECK_LAYOUT,
                                  .is_float64 = check == CHECK_PRECISION,
                                  .is_prefilled = check == CHECK_UNWRITTEN};
    int threads = check != CHECK_THREADS ? session->threads
                  : session->threads > 1 ? 1
                                         : OTHER_THREADS;
    g_autoptr(Trial) trial =
        variation_applies(session->specimen, variation) ? try(session, variation, threads) : NULL;
    /* Many ops are told a type by an argument too, and refuse another. */
    if (!trial || trial->reply.outcome == OUTCOME_UNKNOWN ||
        (!has_returned(trial) && check == CHECK_PRECISION))
        return;
    struct deviation deviation = {check, trial->reply, .threads = {session->threads, threads}};
    if (has_returned(trial)) {
        deviation.change = change_between(session->specimen, plain->outputs, trial->outputs);
        /* In float64 a nudge shows the inputs' condition, and not the op's own rounding. */
        if (!deviation.change.is_past ||
            is_sensitive(session, (struct variation){.is_float64 = variation.is_float64},
                         variation.is_float64 ? trial : plain, &deviation.change))
            return;
    }
    add_deviation(session, deviation);
}

static struct session begin(struct replayer *replayer, const struct specimen *specimen,
                            struct native_library *library, struct replayed *replayed)
{
    *replayed = (struct replayed){.duration_ns = NO_TIME};
    return (struct session){
        replayer, specimen,
        library,  threads_of(log_reader_run(specimen->reader), specimen->op->thread->process),
        replayed, NULL};
}

static bool finish(struct session *session, GError **error)
{
    if (session->error)
        g_propagate_error(error, session->error);
    return !session->error;
}

bool replayer_vary(struct replayer *replayer, const struct specimen *specimen,
                   struct native_library *library, unsigned checks, struct replayed *replayed,
                   GError **error)
{
    struct session session = begin(replayer, specimen, library, replayed);
    g_autoptr(Trial) plain = run_as_recorded(&session, CHECK_REPEAT);
    unsigned repeated = replayed->count;
    /* An op that ignores strides reads other memory in another type, too. */
    for (enum check check = CHECK_LAYOUT; plain && check < CHECK_RELEASE; check++)
        if (checks & 1U << check && !(check == CHECK_PRECISION && replayed->count > repeated))
            run_varied(&session, check, plain);
    /* What the op leaves unwritten was not zero when it was recorded. */
    bool is_explained =
        replayed->count && replayed->deviations[replayed->count - 1].check == CHECK_UNWRITTEN;
    if (repeated && plain && (is_explained || !(checks & 1U << CHECK_REPEAT)))
        memmove(replayed->deviations, replayed->deviations + 1,
                --replayed->count * sizeof(struct deviation));
    return finish(&session, error);
}

bool replayer_try_on(struct replayer *replayer, const struct specimen *specimen,
                     struct native_library *library, int runs, struct replayed *replayed,
                     GError **error)
{
    struct session session = begin(replayer, specimen, library, replayed);
    g_autoptr(Trial) first = run_as_recorded(&session, CHECK_RELEASE);
    for (int run = 1; first && run < runs; run++) {
        g_autoptr(Trial) again = try(&session, (struct variation){0}, session.threads);
        if (has_returned(again))
            replayed->duration_ns = MIN(replayed->duration_ns, again->reply.duration_ns);
    }
    return finish(&session, error);
}
