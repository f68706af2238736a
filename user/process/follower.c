#include "user/process/follower.h"

#include "user/process/parking.h"
#include "user/process/proc.h"
#include "user/scopes/late_scopes.h"

#include <bpf/libbpf.h>
#include <stdatomic.h>

enum { ANSWER_DONE = 1, LOOK_EVERY_US = 100000, YIELD_US = 100 };

struct follower {
    const struct recording *recording;
    volatile struct shared *shared;
    struct ring_buffer *requests;
    GArray *keepers; /* of pid_t: those that end by themselves */
    struct late_scopes *late_scopes;
    GThread *attacher;
    GAsyncQueue *errands;
    _Atomic unsigned open_errands;
    GHashTable *tracees; /* by image */
    bool finishing;

    pid_t root;
    bool root_is_alive;
    unsigned processes;
    gint64 last_look_us;
    bool said_unwatched, said_unfollowed, said_unnamed;

    /* The attaching thread sets `ready` after the two below it. */
    _Atomic bool ready;
    enum tracee_state root_state;
    GError *root_error;
};

/* One with no tracee ends the attaching thread. */
struct errand {
    struct tracee *tracee;
    enum occasion occasion;
    uint32_t ticket;
    char *symbol; /* to bind, in place of examining */
    bool last;    /* finish the tracee, and do not examine it */
    pid_t keeper; /* of the thread that has the ticket, or 0 */
};

static void run_errand(struct follower *follower, const struct errand *errand)
{
    g_autoptr(GError) error = NULL;
    enum tracee_state state = TRACEE_RECORDED;
    if (errand->symbol)
        tracee_bind(errand->tracee, errand->symbol, &error);
    else
        state = tracee_examine(errand->tracee, errand->occasion, &error);
    parking_end(errand->keeper);
    if (errand->ticket)
        probes_answer(follower->recording->probes, errand->ticket, ANSWER_DONE);
    if (errand->occasion == OCCASION_ATTACHED) {
        follower->root_state = state;
        follower->root_error = g_steal_pointer(&error);
        follower->ready = true;
    } else if (error) {
        catalog_add_loss(follower->recording->catalog, LOSS_PROCESS, "%s", error->message);
    }
}

/* On old kernels, attaching at an address waits for any thread that is held there. */
static gpointer attach_in_turn(gpointer data)
{
    struct follower *follower = data;
    for (;;) {
        g_autofree struct errand *errand = g_async_queue_pop(follower->errands);
        if (!errand->tracee)
            return NULL;
        if (errand->last)
            tracee_finish(errand->tracee);
        else
            run_errand(follower, errand);
        tracee_unref(errand->tracee);
        g_free(errand->symbol);
        follower->open_errands--;
    }
}

static void hand_over(struct follower *follower, struct errand errand)
{
    if (errand.tracee)
        tracee_ref(errand.tracee);
    follower->open_errands++;
    g_async_queue_push(follower->errands, g_memdup2(&errand, sizeof errand));
}

static void finish_tracee(G_GNUC_UNUSED gpointer image, gpointer tracee, gpointer follower)
{
    hand_over(follower, (struct errand){tracee, .last = true});
}

static GHashTable *tracees_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)tracee_unref);
}

static void report_once(const struct follower *follower, uint32_t count, bool *said,
                        const char *loss)
{
    if (count && !*said)
        catalog_add_loss(follower->recording->catalog, LOSS_PROCESS, "%s", loss);
    *said = count;
}

/* Brings the tracees in line with the probes' own list of processes. */
static void look(struct follower *follower, enum occasion occasion_for_root)
{
    g_autoptr(GArray) processes = probes_followed(follower->recording->probes);
    if (!processes)
        return;
    g_autoptr(GHashTable) before = g_steal_pointer(&follower->tracees);
    follower->tracees = tracees_new();
    follower->root_is_alive = false;
    for (guint i = 0; i < processes->len; i++) {
        const struct followed_process *process =
            &g_array_index(processes, struct followed_process, i);
        bool is_root = process->pid == follower->root;
        follower->root_is_alive |= is_root;
        gpointer image = GUINT_TO_POINTER(process->state.image), tracee = NULL;
        bool known = g_hash_table_steal_extended(before, image, NULL, &tracee);
        if (!known && process->state.threaded_ns)
            tracee = tracee_new(follower->recording, process->pid, process->state.image);
        if (!tracee)
            continue;
        g_hash_table_insert(follower->tracees, image, tracee);
        if (!known)
            hand_over(follower,
                      (struct errand){.tracee = tracee,
                                      .occasion = is_root ? occasion_for_root : OCCASION_RUNNING});
        else if (tracee_slipped(tracee))
            hand_over(follower, (struct errand){.tracee = tracee, .occasion = OCCASION_RUNNING});
    }
    g_hash_table_foreach(before, finish_tracee, follower);
    follower->processes = processes->len;
    follower->last_look_us = g_get_monotonic_time();
    report_once(
        follower, follower->shared->unwatched_processes, &follower->said_unwatched,
        "a process ended while the recorder was not keeping up: any ops of its are missing");
    report_once(follower, follower->shared->unfollowed, &follower->said_unfollowed,
                "the run has too many processes or threads at once: some were not followed");
}

static void report_unnamed_scopes(struct follower *follower)
{
    bool is_short =
        follower->shared->unnamed_scopes ||
        (follower->shared->late_scopes && !late_scopes_are_waiting(follower->late_scopes));
    if (is_short && !follower->said_unnamed)
        messages_say(
            follower->recording->messages,
            "some ops lack their layer, iteration or test, because a garbage collection or the "
            "recorder took too long");
    follower->said_unnamed |= is_short;
}

static void beat(const struct follower *follower)
{
    follower->shared->pulse++;
    follower->shared->gave_up[RING_REQUESTS] = follower->shared->frees_gave_up = false;
}

static int on_request(void *context, void *data, size_t size)
{
    struct follower *follower = context;
    const struct request *request = data;
    beat(follower);
    if (request->kind == REQUEST_LOOK) {
        follower->last_look_us = 0;
        return 0;
    }
    if (request->kind == REQUEST_PARK && size >= sizeof(struct park_request)) {
        pid_t keeper = parking_until_unguarded(follower->recording->probes, data);
        if (keeper)
            g_array_append_val(follower->keepers, keeper);
        return 0;
    }
    struct tracee *tracee =
        g_hash_table_lookup(follower->tracees, GUINT_TO_POINTER(request->image));
    if (request->kind == REQUEST_SCOPE || request->kind == REQUEST_TEST) {
        if (tracee && size >= sizeof(struct scope_request))
            tracee_name_scope(tracee, data);
        return 0;
    }
    if (request->kind == REQUEST_LATE_SCOPE) {
        if (tracee && size >= sizeof(struct scope_request))
            late_scopes_add(follower->late_scopes, tracee, data);
        return 0;
    }
    uint32_t answer = ANSWER_DONE;
    if (request->kind == REQUEST_STACK) {
        /* With no tracee, the process is gone and nobody waits. */
        if (!tracee || size < sizeof(struct stack_request))
            return 0;
        answer = tracee_name_stack(tracee, data);
    } else if (tracee && request->kind == REQUEST_LOOKUP && size >= sizeof(struct lookup_request)) {
        char *symbol = g_strndup(((const struct lookup_request *)data)->symbol, MAX_SYMBOL_BYTES);
        hand_over(follower, (struct errand){.tracee = tracee,
                                            .occasion = OCCASION_HELD,
                                            .ticket = request->ticket,
                                            .symbol = symbol});
        return 0;
    } else if (tracee && tracee_has_new_library(tracee)) {
        pid_t keeper = parking_until_ended(follower->recording->probes, request);
        hand_over(follower,
                  (struct errand){tracee, OCCASION_HELD, request->ticket, .keeper = keeper});
        return 0;
    }
    probes_answer(follower->recording->probes, request->ticket, answer);
    return 0;
}

struct follower *follower_new(const struct recording *recording, pid_t root, bool running,
                              GError **error)
{
    struct follower *follower = g_new(struct follower, 1);
    *follower = (struct follower){
        .recording = recording,
        .shared = probes_shared(recording->probes),
        .keepers = g_array_new(FALSE, FALSE, sizeof(pid_t)),
        .late_scopes = late_scopes_new(recording->probes),
        .errands = g_async_queue_new(),
        .tracees = tracees_new(),
        .root = root,
        .ready = !running,
    };
    follower->attacher = g_thread_new("oplog-attach", attach_in_turn, follower);
    follower->requests =
        ring_buffer__new(probes_ring(recording->probes, RING_REQUESTS), on_request, follower, NULL);

    /* The probes see a process end only if it ends after this; so check that it has not. */
    if ((!follower->requests && !fail_errno(error, "cannot map the probes' ring")) ||
        !probes_follow(recording->probes, root, running, error) || !proc_exists(root, error)) {
        follower_free(follower);
        return NULL;
    }
    look(follower, OCCASION_ATTACHED);
    return follower;
}

void follower_free(struct follower *follower)
{
    follower->shared->gave_up[RING_REQUESTS] = true;
    late_scopes_free(follower->late_scopes);
    hand_over(follower, (struct errand){0});
    g_thread_join(follower->attacher);
    g_async_queue_unref(follower->errands);
    g_hash_table_unref(follower->tracees);
    ring_buffer__free(follower->requests);
    g_array_unref(follower->keepers);
    g_clear_error(&follower->root_error);
    g_free(follower);
}

int follower_fd(const struct follower *follower)
{
    return ring_buffer__epoll_fd(follower->requests);
}

void follower_serve(struct follower *follower, bool readable)
{
    beat(follower);
    for (guint i = follower->keepers->len; i-- > 0;)
        if (parking_reap(g_array_index(follower->keepers, pid_t, i)))
            g_array_remove_index_fast(follower->keepers, i);
    /* A request can show before it is complete. Its thread may need this very core to finish it. */
    if (ring_buffer__consume(follower->requests) == 0 && readable)
        g_usleep(YIELD_US);
    late_scopes_serve(follower->late_scopes);
    report_unnamed_scopes(follower);
    if (!follower->finishing && g_get_monotonic_time() - follower->last_look_us >= LOOK_EVERY_US)
        look(follower, OCCASION_RUNNING);
}

bool follower_finish(struct follower *follower)
{
    if (!follower->finishing) {
        follower->shared->stopping = true;
        g_hash_table_foreach(follower->tracees, finish_tracee, follower);
    }
    follower->finishing = true;
    return follower->open_errands == 0;
}

bool follower_is_ready(struct follower *follower, enum tracee_state *root, GError **error)
{
    if (!follower->ready)
        return false;
    *root = follower->root_state;
    if (follower->root_error)
        g_propagate_error(error, g_steal_pointer(&follower->root_error));
    return true;
}

bool follower_root_is_alive(const struct follower *follower)
{
    return follower->root_is_alive;
}

bool follower_root_is_recorded(const struct follower *follower)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, follower->tracees);
    for (gpointer image, tracee; g_hash_table_iter_next(&each, &image, &tracee);)
        if (tracee_pid(tracee) == follower->root)
            return catalog_process(follower->recording->catalog, GPOINTER_TO_UINT(image));
    return false;
}

unsigned follower_processes(const struct follower *follower)
{
    return follower->processes;
}

pid_t follower_live_jvm(const struct follower *follower)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, follower->tracees);
    for (gpointer tracee; g_hash_table_iter_next(&each, NULL, &tracee);)
        if (tracee_is_jvm(tracee))
            return tracee_pid(tracee);
    return 0;
}
