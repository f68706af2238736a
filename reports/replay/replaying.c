#include "reports/replay/replaying.h"

#include "replay/replayer.h"

struct replaying {
    struct verifier verifier;
    struct replayer *replayer;
    GHashTable *libraries; /* by process; NULL for one that has none */
    struct recent_values *recent[RUNS];
    GError *error;
};

static struct native_library *library_of(struct replaying *replaying, const struct loaded_run *run,
                                         const struct process *process)
{
    gpointer library;
    if (g_hash_table_lookup_extended(replaying->libraries, process, NULL, &library))
        return library;
    library = replayer_library_of(replaying->replayer, log_reader_run(run->reader), process,
                                  &replaying->error);
    g_prefix_error(&replaying->error, "cannot replay ops on the library of %s: ", run->name);
    g_hash_table_insert(replaying->libraries, (gpointer)process, library);
    return library;
}

static struct verification replay_on_other(struct replaying *replaying,
                                           struct loaded_run *const runs[RUNS],
                                           const struct op *const ops[RUNS], int run)
{
    struct native_library *library =
        replaying->error ? NULL : library_of(replaying, runs[!run], ops[!run]->thread->process);
    g_autoptr(Specimen) specimen =
        library && !specimen_check(ops[run])
            ? specimen_new(runs[run]->values, replaying->recent[run], ops[run])
            : NULL;
    struct replayed replayed;
    if (!specimen ||
        !replayer_try_on(replaying->replayer, specimen, library, 1, &replayed, &replaying->error) ||
        replayed.skip || !replayed.is_compared)
        return (struct verification){.result = VERIFIED_NOTHING};
    if (!replayed.count)
        return (struct verification){.result = VERIFIED_SAME};
    /* A library may refuse a call that its own release would have made in another way. */
    const struct change *change = &replayed.deviations[0].change;
    return (struct verification){change->is_past ? VERIFIED_OTHER : VERIFIED_NOTHING, run,
                                 change->error};
}

/* Both ways, since either run's result may be the one that its inputs do not bear out. */
static struct verification verify(struct verifier *verifier, struct loaded_run *const runs[RUNS],
                                  const struct op *const ops[RUNS])
{
    struct verification best = {.result = VERIFIED_NOTHING};
    for (int run = A; run < RUNS && best.result != VERIFIED_OTHER; run++) {
        struct verification own = replay_on_other((struct replaying *)verifier, runs, ops, run);
        best = own.result > best.result ? own : best;
    }
    return best;
}

struct verifier *replaying_new(void)
{
    struct replaying replaying = {{verify},
                                  replayer_new((struct replay_limits){0}),
                                  g_hash_table_new(NULL, NULL),
                                  {recent_values_new(SPECIMEN_RECENT_BYTES / RUNS),
                                   recent_values_new(SPECIMEN_RECENT_BYTES / RUNS)},
                                  NULL};
    return g_memdup2(&replaying, sizeof replaying);
}

void replaying_free(struct verifier *verifier)
{
    struct replaying *replaying = (struct replaying *)verifier;
    replayer_free(replaying->replayer);
    g_hash_table_unref(replaying->libraries);
    recent_values_free(replaying->recent[A]);
    recent_values_free(replaying->recent[B]);
    g_clear_error(&replaying->error);
    g_free(replaying);
}

bool replaying_check(const struct verifier *verifier, GError **error)
{
    const GError *own = ((const struct replaying *)verifier)->error;
    return !own || fail(error, "%s", own->message);
}
