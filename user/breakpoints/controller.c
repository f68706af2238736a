#include "user/breakpoints/controller.h"

#include "analysis/checks/origin.h"
#include "base/cursor.h"
#include "user/breakpoints/breakpoints.h"
#include "user/breakpoints/stops.h"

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

struct breaker {
    const struct tracing *tracing;
    struct log_writer *writer;
    const struct assembler *assembler;
    struct breakpoints *breakpoints;
    struct halts *halts;
    GArray *stops; /* the shell hears of the first, and the rest wait their turn */
    int64_t last_stop;
    int64_t stepping; /* the thread whose next op stops */
    int64_t serial;   /* of the shell's latest message */
    int64_t told_stop;
    bool owes_answer, is_recording, has_ended, said_blind;
};

static struct stop *stop_at(const struct breaker *breaker, guint index)
{
    return index < breaker->stops->len ? &g_array_index(breaker->stops, struct stop, index) : NULL;
}

static void forget(struct breaker *breaker, guint index)
{
    g_free(stop_at(breaker, index)->message);
    g_array_remove_index(breaker->stops, index);
}

static void resume(struct breaker *breaker, guint index)
{
    halts_end(breaker->halts, stop_at(breaker, index)->tid);
    forget(breaker, index);
}

static void arm(const struct breaker *breaker)
{
    probes_shared(breaker->tracing->probes)->pauses =
        breaker->has_ended
            ? 0
            : breakpoints_pauses(breaker->breakpoints) | (breaker->stepping ? PAUSE_BEFORE : 0);
}

static void breaker_end(struct breaker *breaker)
{
    breaker->has_ended = true;
    arm(breaker);
    while (breaker->stops->len)
        resume(breaker, 0);
}

bool breaker_has_ended(const struct breaker *breaker)
{
    return breaker->has_ended;
}

static void warn_if_blind(struct breaker *breaker)
{
    if (breaker->said_blind || breaker->tracing->options->values != VALUES_NONE ||
        !(breakpoints_pauses(breaker->breakpoints) & PAUSE_AFTER))
        return;
    voice_say(breaker->tracing->voice,
              "break nonfinite sees nothing with --values none; record with --values summary");
    breaker->said_blind = true;
}

static void take_message(struct breaker *breaker)
{
    g_autoptr(cJSON) message = control_receive(breaker->tracing->shell);
    if (!message) {
        breaker_end(breaker);
        return;
    }
    breaker->serial = control_count(message, "serial");
    breaker->owes_answer = true;
    breakpoints_replace(breaker->breakpoints,
                        cJSON_GetObjectItemCaseSensitive(message, "breakpoints"));
    warn_if_blind(breaker);
    const struct stop *first = stop_at(breaker, 0);
    bool resumes = first && first->number == control_count(message, "resume");
    if (control_number(message, "step") >= 0)
        breaker->stepping = !control_number(message, "step") ? NO_THREAD
                            : resumes                        ? first->thread
                            : first                          ? NO_THREAD
                                                             : ANY_THREAD;
    arm(breaker);
    for (guint i = breaker->stops->len; i-- > 1;)
        if (stop_at(breaker, i)->breakpoint &&
            !breakpoints_has(breaker->breakpoints, stop_at(breaker, i)->breakpoint))
            resume(breaker, i);
    if (resumes)
        resume(breaker, 0);
}

struct breaker *breaker_new(const struct tracing *tracing, struct log_writer *writer,
                            const struct assembler *assembler)
{
    struct breaker *breaker = g_new(struct breaker, 1);
    *breaker = (struct breaker){tracing,     writer,
                                assembler,   breakpoints_new(),
                                halts_new(), g_array_new(FALSE, FALSE, sizeof(struct stop))};
    take_message(breaker);
    return breaker;
}

void breaker_free(struct breaker *breaker)
{
    breaker_end(breaker);
    breakpoints_free(breaker->breakpoints);
    halts_free(breaker->halts);
    g_array_unref(breaker->stops);
    g_free(breaker);
}

static bool is_wanted(struct breaker *breaker, const struct clock_event *clock, const struct op *op,
                      struct stop *stop)
{
    *stop = (struct stop){0, op->id, op->thread->id, (pid_t)op->thread->tid, .output = NO_OUTPUT};
    if (clock->event.kind == EVENT_END)
        return !clock->failed &&
               (stop->output = breakpoints_nonfinite_output(breaker->writer, op)) != NO_OUTPUT;
    stop->breakpoint = breakpoints_hit_before(breaker->breakpoints, op);
    bool steps = breaker->stepping == ANY_THREAD || breaker->stepping == stop->thread;
    if (steps) {
        breaker->stepping = NO_THREAD;
        arm(breaker);
    }
    stop->number = steps || stop->breakpoint ? ++breaker->last_stop : 0;
    return stop->number;
}

static bool halt(struct breaker *breaker, const struct stop *stop, uint32_t ticket, GError **error)
{
    static const char late[] = "the recorder was too far behind";
    const struct probes *probes = breaker->tracing->probes;
    halts_tend(breaker->halts);
    if (!probes_is_paused(probes, ticket))
        return fail(error, late);
    if (!halts_begin(stop->tid, error))
        return false;
    if (probes_end_pause(probes, ticket, PAUSE_STOPS))
        return true;
    halts_end(breaker->halts, stop->tid);
    return fail(error, late);
}

bool breaker_take(struct breaker *breaker, const void *event, size_t size)
{
    struct cursor cursor = cursor_over(event, size);
    const struct clock_event *clock = cursor_take(&cursor, sizeof *clock);
    if (!clock || (clock->event.kind != EVENT_START && clock->event.kind != EVENT_END) ||
        !clock->ticket)
        return false;
    const struct op *op = assembler_op(breaker->assembler, clock->event.thread);
    struct stop stop;
    g_autoptr(GError) error = NULL;
    if (op && !breaker->has_ended && is_wanted(breaker, clock, op, &stop) &&
        halt(breaker, &stop, clock->ticket, &error)) {
        g_array_append_val(breaker->stops, stop);
        return true;
    }
    probes_end_pause(breaker->tracing->probes, clock->ticket, PAUSE_GOES_ON);
    if (error)
        voice_say(breaker->tracing->voice, "cannot stop at op %" PRId64 ": %s", op->id,
                  error->message);
    return false;
}

static int64_t first_number(const struct breaker *breaker)
{
    return breaker->stops->len ? stop_at(breaker, 0)->number : 0;
}

bool breaker_serve(struct breaker *breaker, bool is_recording)
{
    while (!breaker->has_ended && poll(&(struct pollfd){breaker->tracing->shell, POLLIN}, 1, 0) > 0)
        take_message(breaker);
    halts_tend(breaker->halts);
    bool has_doubts = false;
    for (guint i = breaker->stops->len; i-- > 0;)
        if (halts_reap(stop_at(breaker, i)->tid))
            forget(breaker, i);
        else
            has_doubts |= !stop_at(breaker, i)->number;
    breaker->owes_answer |= is_recording != breaker->is_recording;
    breaker->is_recording = is_recording;
    return !breaker->has_ended &&
           (breaker->owes_answer || has_doubts || first_number(breaker) != breaker->told_stop);
}

/* An output may only hold what its memory held before, which takes the log to tell. */
static bool confirm(struct breaker *breaker, struct stop *stop)
{
    g_autoptr(LogReader) reader = log_writer_read(breaker->writer);
    g_autoptr(Op) op = reader ? log_reader_op(reader, stop->op) : NULL;
    GString *message = op ? origin_made(reader, op, stop->output) : NULL;
    if (!message)
        return false;
    stop->message = g_string_free(message, FALSE);
    stop->breakpoint = breakpoints_hit_nonfinite(breaker->breakpoints);
    stop->number = stop->breakpoint ? ++breaker->last_stop : 0;
    return stop->number;
}

static void add_stop(cJSON *message, const struct breaker *breaker)
{
    const struct stop *stop = stop_at(breaker, 0);
    cJSON *entry = cJSON_AddObjectToObject(message, "stop");
    control_add_count(entry, "number", stop->number);
    control_add_count(entry, "op", stop->op);
    control_add_count(entry, "breakpoint", stop->breakpoint);
    control_add_count(entry, "others", breaker->stops->len - 1);
    if (stop->message)
        cJSON_AddStringToObject(entry, "made", stop->message);
}

void breaker_report(struct breaker *breaker)
{
    for (guint i = breaker->stops->len; i-- > 0;)
        if (!stop_at(breaker, i)->number && !confirm(breaker, stop_at(breaker, i)))
            resume(breaker, i);
    bool is_new = first_number(breaker) != breaker->told_stop;
    if (!is_new && !breaker->owes_answer)
        return;
    const struct tracing *tracing = breaker->tracing;
    if (is_new && breaker->stops->len)
        leads_follow_meanwhile(tracing->leads, breaker->writer, tracing->options->sources);
    g_autoptr(cJSON) message = cJSON_CreateObject();
    control_add_count(message, "serial", breaker->serial);
    if (breaker->is_recording)
        cJSON_AddStringToObject(message, "log", tracing->options->log);
    breakpoints_add_hits(breaker->breakpoints, message);
    if (breaker->stops->len)
        add_stop(message, breaker);
    control_send(tracing->shell, message);
    breaker->told_stop = first_number(breaker);
    breaker->owes_answer = false;
}

void breaker_finish(struct breaker *breaker, bool was_recording)
{
    breaker_end(breaker);
    breaker->is_recording = was_recording;
    breaker->owes_answer = true;
    breaker_report(breaker);
}
