#include "user/ops/collector.h"

#include "base/units.h"
#include "user/breakpoints/controller.h"
#include "user/calls/call_nesting.h"
#include "user/crashes/hangs.h"
#include "user/launch/sudo_user.h"
#include "user/memory/resident.h"
#include "user/ops/assembler.h"
#include "user/ops/watchdog.h"

#include <bpf/libbpf.h>
#include <errno.h>
#include <stdatomic.h>

enum {
    NAP_MS = 20,
    FILLING_US = 200,
    COMMIT_EVERY_US = 250000,
    /* Each commit adds the last page of every table to the WAL, so one that grows gets fewer. */
    LARGE_BACKLOG_BYTES = 64 << 20,
    RARE_COMMITS_US = 4000000,
    /* How long ops that are running when the recording stops get to end. */
    LINGER_US = 1000000,
    NOTABLE_PACKING_BYTES = 256 << 20,
};

struct collector {
    const struct recording *recording;
    volatile struct shared *shared;
    struct log_writer *writer;
    struct assembler *assembler;
    struct call_nesting *call_nesting; /* NULL unless calls are traced */
    struct controller *controller;     /* NULL unless a shell steers */
    struct hangs *hangs;
    struct resident *resident;     /* NULL unless memory is followed */
    int64_t origin_ns, drained_ns; /* the latter counts from the former */
    struct ring_buffer *events;
    GThread *thread;
    struct watchdog *watchdog;
    bool said_stalled; /* the watchdog's */
    bool said_gone, said_held;
    gint64 next_commit_us;
    struct log_totals totals;
    int64_t packing_bytes; /* in all, if progress is shown */
    GError *failure;
    char *folder; /* the current one, by name */

    /* `stopping` is set after the two below it. */
    _Atomic bool stopping;
    enum ending ending;
    int exit_status;
    _Atomic bool done, announced, detached;
};

static void note_totals(struct collector *collector)
{
    struct log_totals totals = log_writer_totals(collector->writer);
    if (totals.over_budget && !collector->totals.over_budget) {
        static const char *const outcomes[KEEPS] = {
            [KEEP_BOTH] = "the middle of the run keeps only summaries",
            [KEEP_FIRST] = "from here on only summaries are kept",
            [KEEP_LAST] = "the earliest ops keep only summaries"};
        const struct options *options = collector->recording->options;
        g_autofree char *budget = units_format_size(options->budget);
        messages_say(collector->recording->messages,
                     "the budget of %s of values is spent; %s, and the values of arrays up to %d "
                     "bytes",
                     budget, outcomes[options->keep], TINY_ARRAY_BYTES);
        catalog_add_setting(collector->recording->catalog, WHOLE_RUN, SETTING_BUDGET_SPENT,
                            "spent");
    }
    collector->totals = totals;
    catalog_flush(collector->recording->catalog, collector->writer);
}

/* The main thread's pulse goes on through a stall, and would keep threads waiting for room. */
static void on_stall(void *context)
{
    struct collector *collector = context;
    collector->shared->gave_up[RING_EVENTS] = true;
    if (!collector->said_stalled)
        messages_say(
            collector->recording->messages,
            "writing %s has stalled; the program does not wait for that, and ops that find "
            "no room meanwhile are counted as lost",
            collector->recording->options->log);
    collector->said_stalled = true;
}

/* Events that are still in the ring may end ops, so time stands at the last that was taken. */
static void watch_for_hangs(struct collector *collector)
{
    if (collector->failure || !hangs_are_watched(collector->hangs))
        return;
    g_autoptr(GArray) running = assembler_running(collector->assembler);
    hangs_check(collector->hangs, running,
                MAX(collector->drained_ns, assembler_latest_ns(collector->assembler)));
}

static int64_t now_ns(const struct collector *collector)
{
    return g_get_monotonic_time() * 1000 - collector->origin_ns;
}

static bool commit(struct collector *collector)
{
    assembler_flush(collector->assembler);
    if (collector->call_nesting)
        call_nesting_flush(collector->call_nesting);
    note_totals(collector);
    return log_writer_commit(collector->writer, &collector->failure);
}

static void serve_shell(struct collector *collector)
{
    if (!collector->controller || collector->failure)
        return;
    if (controller_serve(collector->controller, collector->announced) && commit(collector))
        controller_report(collector->controller);
    collector->detached = controller_has_ended(collector->controller);
}

static void say_what_befell_the_log(struct collector *collector, bool is_pinned)
{
    const char *log = collector->recording->options->log;
    if (!collector->said_gone && !log_writer_is_in_place(collector->writer)) {
        collector->said_gone = true;
        messages_say(
            collector->recording->messages,
            "%s has been deleted or moved; the recording goes on, and is saved when it ends", log);
    }
    if (!collector->said_held && is_pinned) {
        collector->said_held = true;
        messages_say(collector->recording->messages,
                     "a program has been reading %s for a while, so %s-wal grows until it is done",
                     log, log);
    }
}

static bool commit_if_due(struct collector *collector)
{
    watchdog_feed(collector->watchdog);
    int64_t now_us = g_get_monotonic_time();
    if (collector->resident)
        resident_sample(collector->resident, assembler_allocating_processes(collector->assembler),
                        now_us * 1000 - collector->origin_ns);
    if (collector->failure ||
        (!log_writer_is_full(collector->writer) && now_us < collector->next_commit_us))
        return !collector->failure;
    if (!commit(collector))
        return false;
    while (log_writer_await_disk(collector->writer))
        watchdog_feed(collector->watchdog);
    bool is_held;
    bool is_large = log_writer_backlog(collector->writer, &is_held) >= LARGE_BACKLOG_BYTES;
    say_what_befell_the_log(collector, is_held && is_large);
    watch_for_hangs(collector);
    serve_shell(collector);
    collector->next_commit_us =
        g_get_monotonic_time() + (is_held && is_large ? RARE_COMMITS_US : COMMIT_EVERY_US);
    return !collector->failure;
}

static int on_event(void *context, void *event, size_t size)
{
    struct collector *collector = context;
    if (collector->shared->gave_up[RING_EVENTS])
        collector->shared->gave_up[RING_EVENTS] = false;
    bool stops = collector->controller && controller_take(collector->controller, event, size);
    assembler_take(collector->assembler, event, size);
    if (collector->call_nesting)
        call_nesting_take(collector->call_nesting, event, size);
    if (stops)
        serve_shell(collector);
    /* Under load the ring is never empty, so commits have to happen from in here. */
    return commit_if_due(collector) ? 0 : -ECANCELED;
}

static bool collect_a_while(struct collector *collector)
{
    collector->shared->collector_asleep = true;
    int taken = ring_buffer__poll(collector->events, NAP_MS);
    collector->shared->collector_asleep = false;
    int64_t before_ns = now_ns(collector);
    if (!collector->failure)
        taken += ring_buffer__consume(collector->events);
    collector->drained_ns = before_ns;
    /* An event shows while it is still being filled, which for a large one takes a while. */
    if (taken == 0)
        g_usleep(FILLING_US);
    serve_shell(collector);
    return commit_if_due(collector);
}

static void finish(struct collector *collector)
{
    if (collector->controller)
        controller_finish(collector->controller, collector->announced);
    ring_buffer__consume(collector->events);
    gint64 deadline =
        g_get_monotonic_time() + (collector->ending == ENDING_STOPPED ? LINGER_US : 0);
    while (!assembler_is_settled(collector->assembler, collector->shared->next_op) &&
           g_get_monotonic_time() < deadline && collect_a_while(collector))
        ;
    g_autoptr(GArray) running = assembler_running(collector->assembler);
    hangs_finish(collector->hangs, running);
    assembler_finish(collector->assembler, collector->shared->next_op);
    if (collector->call_nesting)
        call_nesting_finish(collector->call_nesting, (int64_t)collector->shared->lost_call_events);
    if (collector->shared->lost_memory_events)
        log_writer_add_loss(collector->writer,
                            &(struct loss){LOSS_MEMORY,
                                           "allocations and frees that are not in the log",
                                           collector->shared->lost_memory_events, NO_OP});
    if (collector->resident)
        resident_finish(collector->resident);
    note_totals(collector);
}

static void close_log(struct collector *collector)
{
    if (!collector->failure && log_writer_finish(collector->writer, collector->ending,
                                                 collector->exit_status, &collector->failure))
        return;
    g_autoptr(GError) cause = g_steal_pointer(&collector->failure);
    if (log_writer_abandon(collector->writer, cause->message, &collector->failure))
        error_set(
            &collector->failure,
            "the recording is cut short, and the program runs on: %s; keep any %s-wal and -spool "
            "with "
            "it. Next time give -o more room, or record less with --budget or --values summary",
            cause->message, collector->recording->options->log);
}

static gpointer collect(gpointer data)
{
    struct collector *collector = data;
    collector->watchdog = watchdog_new(on_stall, collector);
    bool as_caller = sudo_user_borrow_files(&collector->failure);
    while (as_caller && !collector->stopping && collect_a_while(collector))
        ;
    if (!collector->failure)
        finish(collector);
    /* Nobody will empty the ring again, so let no thread wait for that. */
    collector->shared->stopping = true;
    collector->shared->gave_up[RING_EVENTS] = true;
    watchdog_free(collector->watchdog);
    g_clear_pointer(&collector->controller, controller_free);
    g_clear_pointer(&collector->resident, resident_free);
    g_clear_pointer(&collector->call_nesting, call_nesting_free);
    close_log(collector);
    collector->totals = log_writer_totals(collector->writer);
    assembler_free(collector->assembler);
    log_writer_free(collector->writer);
    collector->done = true;
    return NULL;
}

static void show_packing(int64_t bytes, void *data)
{
    struct collector *collector = data;
    struct messages *messages = collector->recording->messages;
    if (!collector->packing_bytes && bytes >= NOTABLE_PACKING_BYTES) {
        g_autofree char *size = units_format_size(collector->packing_bytes = bytes);
        messages_say(messages, "packing %s of values into %s", size,
                     collector->recording->options->log);
    }
    if (collector->packing_bytes)
        messages_show_progress(messages, "packing",
                               1 - (double)bytes / (double)collector->packing_bytes);
}

static struct log_writer *create_log(struct collector *collector, GError **error)
{
    const struct options *options = collector->recording->options;
    struct log_options log = {
        .started_ns = g_get_real_time() * 1000,
        .keep_values = options->values == VALUES_FULL,
        .durable = true,
        .uncached = options->values == VALUES_FULL,
        .budget = options->budget,
        .keep = options->keep,
        .shows_packing = show_packing,
        .data = collector,
        .skipped_prefixes = (const char *const *)options->skipped_prefixes,
    };
    g_autoptr(GError) cause = NULL;
    if (!sudo_user_borrow_files(error))
        return NULL;
    struct log_writer *writer = log_writer_create(options->log, &log, &cause);
    sudo_user_return_files();
    if (!writer)
        error_set(error, "%s; name another with -o%s", cause->message,
                  sudo_user_exists() ? " (under sudo the log is written as the user who called it)"
                                     : "");
    return writer;
}

struct collector *collector_start(const struct recording *recording, GError **error)
{
    g_autofree struct collector *collector = g_new0(struct collector, 1);
    collector->recording = recording;
    collector->shared = probes_shared(recording->probes);
    collector->events =
        ring_buffer__new(probes_ring(recording->probes, RING_EVENTS), on_event, collector, NULL);
    if (!collector->events) {
        error_set_errno(error, "cannot map the probes' ring");
        return NULL;
    }
    /* The probes' clock is CLOCK_MONOTONIC, as GLib's is. */
    int64_t origin_ns = collector->origin_ns = g_get_monotonic_time() * 1000;
    collector->writer = create_log(collector, error);
    if (!collector->writer) {
        ring_buffer__free(collector->events);
        return NULL;
    }
    collector->folder = g_get_current_dir();
    collector->assembler = assembler_new(collector->writer, recording->catalog, recording->entries,
                                         origin_ns, (uint32_t)recording->options->every);
    if (recording->tracer)
        collector->call_nesting =
            call_nesting_new(collector->writer,
                             call_limit_new(recording->tracer, collector->writer,
                                            recording->messages, recording->options->most_calls),
                             origin_ns);
    if (recording->options->memory)
        collector->resident = resident_new(collector->writer);
    if (recording->shell >= 0)
        collector->controller = controller_new(recording, collector->writer, collector->assembler);
    collector->hangs = hangs_new(collector->writer, recording->catalog, recording->messages,
                                 recording->options->hang_after_ns);
    collector->thread = g_thread_new("oplog-collect", collect, collector);
    return g_steal_pointer(&collector);
}

void collector_stop(struct collector *collector, enum ending ending, int exit_status)
{
    collector->ending = ending;
    collector->exit_status = exit_status;
    collector->stopping = true;
}

void collector_announce(struct collector *collector)
{
    collector->announced = true;
}

bool collector_is_detached(const struct collector *collector)
{
    return collector->detached;
}

void collector_report(struct collector *collector)
{
    hangs_ask(collector->hangs, now_ns(collector));
}

bool collector_is_done(const struct collector *collector)
{
    return collector->done;
}

bool collector_join(struct collector *collector, struct log_totals *totals, GError **error)
{
    g_thread_join(collector->thread);
    *totals = collector->totals;
    bool written = !collector->failure;
    if (!written)
        g_propagate_error(error, collector->failure);
    /* It may have been deleted with the log, and made again. */
    if (written && totals->put_back && !g_path_is_absolute(collector->recording->options->log) &&
        chdir(collector->folder) != 0)
        written = fail_errno(error, "cannot go back to %s", collector->folder);
    g_free(collector->folder);
    ring_buffer__free(collector->events);
    hangs_free(collector->hangs);
    g_free(collector);
    return written;
}
