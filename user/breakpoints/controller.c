#include "user/breakpoints/controller.h"

#include "analysis/checks/origin.h"
#include "base/cursor.h"
#include "reports/common/warning_text.h"
#include "user/breakpoints/breakpoints.h"
#include "user/breakpoints/stopped_threads.h"

#include <inttypes.h>
#include <poll.h>

enum { NO_THREAD = 0, ANY_THREAD = -1 };

struct stop {
    int64_t number; /* from 1; 0 until it is sure to be one */
    int64_t op, thread;
    pid_t tid;
    int breakpoint;
    int output; /* which has a NaN or an Inf; NO_OUTPUT before the op */
    char *message;
};

struct controller {
    const struct recording *recording;
    struct log_writer *writer;
    const struct assembler *assembler;
    struct breakpoints *breakpoints;
    struct stopped_threads *stopped_threads;
    GArray *stops; /* the shell hears of the first, and the rest wait their turn */
    int64_t last_stop;
    int64_t stepping; /* the thread whose next op stops */
    int64_t serial;   /* of the shell's latest message */
    int64_t told_stop;
    bool owes_answer, is_recording, has_ended, said_blind;
};

static struct stop *stop_at(const struct controller *controller, guint index)
{
    return index < controller->stops->len ? &g_array_index(controller->stops, struct stop, index)
                                          : NULL;
}

static void forget(struct controller *controller, guint index)
{
    g_free(stop_at(controller, index)->message);
    g_array_remove_index(controller->stops, index);
}

static void resume(struct controller *controller, guint index)
{
    stopped_threads_end(controller->stopped_threads, stop_at(controller, index)->tid);
    forget(controller, index);
}

static void arm(const struct controller *controller)
{
    probes_shared(controller->recording->probes)->holds =
        controller->has_ended
            ? 0
            : breakpoints_holds(controller->breakpoints) | (controller->stepping ? HOLD_BEFORE : 0);
}

static void controller_end(struct controller *controller)
{
    controller->has_ended = true;
    arm(controller);
    while (controller->stops->len)
        resume(controller, 0);
}

bool controller_has_ended(const struct controller *controller)
{
    return controller->has_ended;
}

static void warn_if_blind(struct controller *controller)
{
    if (controller->said_blind || controller->recording->options->values != VALUES_NONE ||
        !(breakpoints_holds(controller->breakpoints) & HOLD_AFTER))
        return;
    messages_say(controller->recording->messages,
                 "break nonfinite sees nothing with --values none; record with --values summary");
    controller->said_blind = true;
}

static void take_message(struct controller *controller)
{
    g_autoptr(cJSON) message = control_receive(controller->recording->shell);
    if (!message) {
        controller_end(controller);
        return;
    }
    controller->serial = control_count(message, "serial");
    controller->owes_answer = true;
    breakpoints_replace(controller->breakpoints,
                        cJSON_GetObjectItemCaseSensitive(message, "breakpoints"));
    warn_if_blind(controller);
    const struct stop *first = stop_at(controller, 0);
    bool resumes = first && first->number == control_count(message, "resume");
    if (control_number(message, "step") >= 0)
        controller->stepping = !control_number(message, "step") ? NO_THREAD
                               : resumes                        ? first->thread
                               : first                          ? NO_THREAD
                                                                : ANY_THREAD;
    arm(controller);
    for (guint i = controller->stops->len; i-- > 1;)
        if (stop_at(controller, i)->breakpoint &&
            !breakpoints_has(controller->breakpoints, stop_at(controller, i)->breakpoint))
            resume(controller, i);
    if (resumes)
        resume(controller, 0);
}

struct controller *controller_new(const struct recording *recording, struct log_writer *writer,
                                  const struct assembler *assembler)
{
    struct controller *controller = g_new(struct controller, 1);
    *controller = (struct controller){.recording = recording,
                                      .writer = writer,
                                      .assembler = assembler,
                                      .breakpoints = breakpoints_new(),
                                      .stopped_threads = stopped_threads_new(),
                                      .stops = g_array_new(FALSE, FALSE, sizeof(struct stop))};
    take_message(controller);
    return controller;
}

void controller_free(struct controller *controller)
{
    controller_end(controller);
    breakpoints_free(controller->breakpoints);
    stopped_threads_free(controller->stopped_threads);
    g_array_unref(controller->stops);
    g_free(controller);
}

static bool is_wanted(struct controller *controller, const struct clock_event *clock,
                      const struct op *op, struct stop *stop)
{
    *stop = (struct stop){0, op->id, op->thread->id, (pid_t)op->thread->tid, .output = NO_OUTPUT};
    if (clock->event.kind == EVENT_END)
        return !clock->failed &&
               (stop->output = breakpoints_nonfinite_output(controller->writer, op)) != NO_OUTPUT;
    stop->breakpoint = breakpoints_hit_before(controller->breakpoints, op);
    bool steps = controller->stepping == ANY_THREAD || controller->stepping == stop->thread;
    if (steps) {
        controller->stepping = NO_THREAD;
        arm(controller);
    }
    stop->number = steps || stop->breakpoint ? ++controller->last_stop : 0;
    return stop->number;
}

static bool stopped_thread(struct controller *controller, const struct stop *stop, uint32_t ticket,
                           GError **error)
{
    static const char late[] = "the recorder was too far behind";
    const struct probes *probes = controller->recording->probes;
    stopped_threads_tend(controller->stopped_threads);
    if (!probes_is_held(probes, ticket))
        return fail(error, late);
    if (!stopped_threads_begin(stop->tid, error))
        return false;
    if (probes_end_hold(probes, ticket, HOLD_STOPS))
        return true;
    stopped_threads_end(controller->stopped_threads, stop->tid);
    return fail(error, late);
}

bool controller_take(struct controller *controller, const void *event, size_t size)
{
    struct cursor cursor = cursor_over(event, size);
    const struct clock_event *clock = cursor_take(&cursor, sizeof *clock);
    if (!clock || (clock->event.kind != EVENT_START && clock->event.kind != EVENT_END) ||
        !clock->ticket)
        return false;
    const struct op *op = assembler_op(controller->assembler, clock->event.thread);
    struct stop stop;
    g_autoptr(GError) error = NULL;
    if (op && !controller->has_ended && is_wanted(controller, clock, op, &stop) &&
        stopped_thread(controller, &stop, clock->ticket, &error)) {
        g_array_append_val(controller->stops, stop);
        return true;
    }
    probes_end_hold(controller->recording->probes, clock->ticket, HOLD_GOES_ON);
    if (error)
        messages_say(controller->recording->messages, "cannot stop at op %" PRId64 ": %s", op->id,
                     error->message);
    return false;
}

static int64_t first_number(const struct controller *controller)
{
    return controller->stops->len ? stop_at(controller, 0)->number : 0;
}

bool controller_serve(struct controller *controller, bool is_recording)
{
    while (!controller->has_ended &&
           poll(&(struct pollfd){.fd = controller->recording->shell, .events = POLLIN}, 1, 0) > 0)
        take_message(controller);
    stopped_threads_tend(controller->stopped_threads);
    bool has_doubts = false;
    for (guint i = controller->stops->len; i-- > 0;)
        if (stopped_threads_reap(stop_at(controller, i)->tid))
            forget(controller, i);
        else
            has_doubts |= !stop_at(controller, i)->number;
    controller->owes_answer |= is_recording != controller->is_recording;
    controller->is_recording = is_recording;
    return !controller->has_ended && (controller->owes_answer || has_doubts ||
                                      first_number(controller) != controller->told_stop);
}

/* An output may only hold what its memory held before, which takes the log to tell. */
static bool confirm(struct controller *controller, struct stop *stop)
{
    g_autoptr(LogReader) reader = log_writer_read(controller->writer);
    g_autoptr(Op) op = reader ? log_reader_op(reader, stop->op) : NULL;
    struct warning warning = {.kind = WARNING_NONFINITE, .trouble = TROUBLE_MADE, .op = stop->op};
    if (!op || !origin_made(reader, op, stop->output, &warning.origin))
        return false;
    stop->message = warning_message(reader, &warning);
    stop->breakpoint = breakpoints_hit_nonfinite(controller->breakpoints, op);
    stop->number = stop->breakpoint ? ++controller->last_stop : 0;
    return stop->number;
}

static void add_stop(cJSON *message, const struct controller *controller)
{
    const struct stop *stop = stop_at(controller, 0);
    cJSON *entry = cJSON_AddObjectToObject(message, "stop");
    control_add_count(entry, "number", stop->number);
    control_add_count(entry, "op", stop->op);
    control_add_count(entry, "breakpoint", stop->breakpoint);
    control_add_count(entry, "others", controller->stops->len - 1);
    if (stop->message)
        cJSON_AddStringToObject(entry, "made", stop->message);
}

void controller_report(struct controller *controller)
{
    for (guint i = controller->stops->len; i-- > 0;)
        if (!stop_at(controller, i)->number && !confirm(controller, stop_at(controller, i)))
            resume(controller, i);
    bool is_new = first_number(controller) != controller->told_stop;
    if (!is_new && !controller->owes_answer)
        return;
    const struct recording *recording = controller->recording;
    if (is_new && controller->stops->len)
        locations_follow_meanwhile(recording->locations, controller->writer,
                                   recording->options->sources);
    g_autoptr(cJSON) message = cJSON_CreateObject();
    control_add_count(message, "serial", controller->serial);
    if (controller->is_recording)
        cJSON_AddStringToObject(message, "log", recording->options->log);
    breakpoints_add_hits(controller->breakpoints, message);
    if (controller->stops->len)
        add_stop(message, controller);
    control_send(recording->shell, message);
    controller->told_stop = first_number(controller);
    controller->owes_answer = false;
}

void controller_finish(struct controller *controller, bool was_recording)
{
    controller_end(controller);
    controller->is_recording = was_recording;
    controller->owes_answer = true;
    controller_report(controller);
}
