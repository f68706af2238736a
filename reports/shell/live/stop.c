#include "reports/shell/live/stop.h"

#include "analysis/query/filter.h"
#include "base/text.h"
#include "reports/common/json.h"
#include "reports/common/op_json.h"
#include "reports/common/scope_text.h"
#include "reports/shell/commands.h"
#include "reports/shell/render/show.h"

#include <inttypes.h>

int64_t stop_op(struct session *session)
{
    struct live *live = session->live;
    live_tell(live, LIVE_NOTHING);
    return live->stop.number && session->current &&
                   g_strcmp0(session->current->path, live->log) == 0
               ? live->stop.op
               : NO_OP;
}

/* Makes the live log the current one, and the request's. */
static bool open_live_log(struct request *request, GError **error)
{
    return session_load(request->session, request->session->live->log, error) &&
           (request->reader = log_open(request->log = request->session->current, error));
}

static struct op *stopped_op(struct request *request, GError **error)
{
    struct live *live = request->session->live;
    g_autofree char *id = g_strdup_printf("%" PRId64, live->stop.op);
    live->seen_stop = live->stop.number;
    return request_op(request, id, error);
}

static const struct frame *frame_to_show(const struct live *live, const struct stack *stack)
{
    const struct breakpoint *breakpoint = live_breakpoint(live, live->stop.breakpoint);
    g_auto(LineRange) line_range = {0};
    if (breakpoint && breakpoint->kind == BREAK_LINE &&
        line_range_parse(breakpoint->subject, &line_range, NULL))
        for (int depth = 0; stack_frame(stack, depth); depth++)
            if (line_range_holds(&line_range, stack_frame(stack, depth)))
                return stack_frame(stack, depth);
    return stack_headline(stack);
}

static void print_heading(const struct live_stop *stop, const struct op *op)
{
    g_autofree char *arrays = show_arrays(op);
    if (stop->breakpoint)
        terminal_print(STYLE_HEADING, "Breakpoint %d", stop->breakpoint);
    else
        terminal_print(STYLE_HEADING, "Stopped");
    terminal_print(STYLE_PLAIN, ", %s op %" PRId64 " ", stop->made ? "after" : "before", op->id);
    terminal_print(STYLE_NAME, "%s", op->name);
    terminal_line(" on thread %s  %s", op->thread->name, arrays);
    g_autofree char *scope = scope_text(op);
    g_autofree char *test = test_text(op->test);
    if (scope)
        terminal_line("  %s", scope);
    if (test)
        terminal_line("  in the test %s", test);
}

static void print_stop(const struct request *request, const struct op *op)
{
    const struct live *live = request->session->live;
    print_heading(&live->stop, op);
    if (live->stop.made) {
        terminal_print(STYLE_PROBLEM, "  %s", live->stop.made);
        terminal_newline();
    }
    const struct frame *frame = frame_to_show(live, op->stack);
    g_autofree char *line_range = frame ? frame_text(frame) : NULL;
    g_autofree char *source = show_source(request->reader, frame);
    g_autofree char *others = text_count(live->stop.others, "other thread");
    if (line_range)
        terminal_line("  at %s", line_range);
    if (source)
        terminal_line("      %s", source);
    if (live->stop.others)
        terminal_line("Also stopped, for continue to come to: %s.", others);
}

static void print_as_json(const struct request *request, const char *state, const struct op *op)
{
    const struct live *live = request->session->live;
    g_autoptr(Json) out = json_new_object();
    json_add_text(out, "state", state);
    json_add_text(out, "log", live->log);
    json_add_count(out, "exit_status", log_reader_run(request->reader)->exit_status);
    if (op) {
        g_autoptr(OpJson) json = op_json_new(request->reader, NULL);
        json_add_count(out, "breakpoint", live->stop.breakpoint ?: -1);
        json_add_text(out, "when", live->stop.made ? "after" : "before");
        json_add_text(out, "message", live->stop.made);
        json_add_integer(out, "others", live->stop.others);
        op_json_add(json, out, "op", op);
    }
    json_print(out);
}

bool stop_show(struct request *request, GError **error)
{
    const struct live *live = request->session->live;
    if (!open_live_log(request, error))
        return false;
    g_autoptr(Op) op = live->stop.number ? stopped_op(request, error) : NULL;
    if (live->stop.number && !op)
        return false;
    const struct run *run = log_reader_run(request->reader);
    bool ended = !live_is_on(live) && run->ending == ENDING_FINISHED;
    if (request->json)
        print_as_json(request,
                      op                 ? "stopped"
                      : live_is_on(live) ? "running"
                      : ended            ? "ended"
                                         : "detached",
                      op);
    else if (op)
        print_stop(request, op);
    else if (live_is_on(live))
        terminal_line("The program runs; continue waits for a stop, and step makes one.");
    else if (!ended)
        terminal_line("The recording has ended, and the program runs on.");
    else if (run->exit_status == NO_EXIT_STATUS)
        terminal_line("The program has ended.");
    else
        terminal_line("The program has ended with status %d.", run->exit_status);
    return true;
}

static void print_frames(struct log_reader *reader, const struct stack *stack, bool verbose)
{
    for (int depth = 0; stack_frame(stack, depth); depth++) {
        g_autofree char *text = frame_text(stack_frame(stack, depth));
        g_autofree char *source = verbose ? show_source(reader, stack_frame(stack, depth)) : NULL;
        putchar('\t');
        terminal_line("at %s", text);
        if (source)
            terminal_line("            %s", source);
    }
    if (!stack || stack->cut) {
        putchar('\t');
        terminal_line("... cut: %s", stack ? stack->cut : "its stack could not be taken");
    }
}

static bool where(struct request *request, GError **error)
{
    struct live *live = request->session->live;
    live_tell(live, LIVE_NOTHING);
    if (!live->stop.number)
        return fail(error, live_is_on(live) ? "the program is not stopped; step stops it"
                                            : "no program is stopped; see help run");
    g_autoptr(Op) op = open_live_log(request, error) ? stopped_op(request, error) : NULL;
    if (op && request->json) {
        print_as_json(request, "stopped", op);
    } else if (op) {
        print_heading(&live->stop, op);
        print_frames(request->reader, op->stack, request_flag(request, "verbose"));
    }
    return op;
}

const struct command command_where = {
    .name = "where",
    .summary = "Show the Java stack of the stopped op",
    .examples = "where\nwhere -v\n",
    .options =
        (const struct option[]){
            {.name = "verbose", .letter = 'v', .help = "Add each frame's line of source"},
            {0},
        },
    .run = where,
};
