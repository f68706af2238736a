#include "user/scopes/late_scopes.h"

#include "user/process/parking.h"

/* The JVM itself stops a thread for as long as a collection takes, so this can be generous. */
enum { LONGEST_SLEEP_US = 60 * G_USEC_PER_SEC };
/* A thread that has not set its mark by then had given up on its request. */
enum { LONGEST_UNMARKED_US = 2 * G_USEC_PER_SEC };

struct sleeper {
    struct scope_request request;
    struct tracee *tracee;
    pid_t keeper;
    gint64 since_us;
    bool is_released;
};

struct late_scopes {
    const struct probes *probes;
    GArray *sleepers;
};

struct late_scopes *late_scopes_new(const struct probes *probes)
{
    struct late_scopes late = {probes, g_array_new(FALSE, FALSE, sizeof(struct sleeper))};
    return g_memdup2(&late, sizeof late);
}

void late_scopes_free(struct late_scopes *late)
{
    for (guint i = 0; i < late->sleepers->len; i++) {
        const struct sleeper *sleeper = &g_array_index(late->sleepers, struct sleeper, i);
        parking_end(sleeper->keeper);
        tracee_unref(sleeper->tracee);
    }
    g_array_unref(late->sleepers);
    g_free(late);
}

static volatile __u64 *mark_of(const struct late_scopes *late, const struct scope_request *request)
{
    return &probes_shared(late->probes)->mailboxes[request->mailbox % MAX_GUARDS].parked_after;
}

void late_scopes_add(struct late_scopes *late, struct tracee *tracee,
                     const struct scope_request *request)
{
    pid_t keeper = parking_until_released(late->probes, &request->request, mark_of(late, request));
    if (!keeper)
        return;
    tracee_ref(tracee);
    struct sleeper sleeper = {*request, tracee, keeper, .since_us = g_get_monotonic_time()};
    g_array_append_val(late->sleepers, sleeper);
}

bool late_scopes_are_waiting(const struct late_scopes *late)
{
    return late->sleepers->len;
}

static void try_to_name(const struct late_scopes *late, struct sleeper *sleeper)
{
    volatile __u64 *mark = mark_of(late, &sleeper->request);
    gint64 limit_us = *mark ? LONGEST_SLEEP_US : LONGEST_UNMARKED_US;
    if (tracee_name_scope(sleeper->tracee, &sleeper->request))
        __atomic_fetch_sub(&probes_shared(late->probes)->late_scopes, 1, __ATOMIC_RELAXED);
    else if (g_get_monotonic_time() - sleeper->since_us < limit_us)
        return;
    *mark = 0;
    parking_release(sleeper->keeper);
    sleeper->is_released = true;
}

void late_scopes_serve(struct late_scopes *late)
{
    for (guint i = late->sleepers->len; i-- > 0;) {
        struct sleeper *sleeper = &g_array_index(late->sleepers, struct sleeper, i);
        if (parking_reap(sleeper->keeper)) {
            tracee_unref(sleeper->tracee);
            g_array_remove_index_fast(late->sleepers, i);
        } else if (!sleeper->is_released) {
            try_to_name(late, sleeper);
        }
    }
}
