/* The commands that start a live recording, and that let its program go on. */
#include "base/cli.h"
#include "reports/shell/commands.h"
#include "reports/shell/interrupt.h"
#include "reports/shell/live/stop.h"

#include <signal.h>

enum { KILL_PATIENCE_US = 2000000 };

static bool await(struct request *request, GError **error)
{
    struct live *live = request->session->live;
    if (!live_await(live)) {
        interrupt_clear();
        cli_say("stopping at the next op; Ctrl-C again comes back without waiting for one");
        live_tell(live, LIVE_STEP);
        if (!live_await(live))
            interrupt_clear();
    }
    return stop_show(request, error);
}

static bool start(struct request *request, char *const *words, bool is_launch, GError **error)
{
    struct live *live = request->session->live;
    live_tell(live, LIVE_NOTHING);
    if (live_is_on(live))
        return fail(error, "a program is being recorded; detach%s first",
                    live->is_launch ? " or kill it" : "");
    return live_start(live, words, is_launch, request->json, error);
}

static bool run(struct request *request, GError **error)
{
    if (!request->operands[0])
        return fail(error, "run takes a command, as in: run java -jar app.jar");
    return start(request, request->operands, true, error) &&
           (!request->session->live->log || await(request, error));
}

static bool attach(struct request *request, GError **error)
{
    if (!request->operands[0] || request->operands[0][0] == '-')
        return fail(error, "attach takes a process id; jps lists the running JVMs");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "-p");
    g_strv_builder_addv(builder, (const char **)request->operands);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return start(request, words, false, error) &&
           (!request->session->live->log || stop_show(request, error));
}

static bool check_live(const struct request *request, GError **error)
{
    return live_is_on(request->session->live) ||
           fail(error, "no program is being recorded; start one with run or attach");
}

/* A stop that came while the user was at the prompt is shown before it is left. */
static bool go_on(struct request *request, GError **error)
{
    struct live *live = request->session->live;
    if (!check_live(request, error))
        return false;
    live_tell(live, LIVE_NOTHING);
    if (live->stop.number <= 0 || live->stop.number == live->seen_stop)
        live_tell(live, request->command == &command_step ? LIVE_STEP : LIVE_CONTINUE);
    return await(request, error);
}

static bool detach(struct request *request, GError **error)
{
    if (!check_live(request, error))
        return false;
    live_detach(request->session->live);
    return stop_show(request, error);
}

/*
 * A JVM ends with its threads still stopped, so none runs the op at which it stands; unless a
 * shutdown hook waits for one of them.
 */
static bool terminate(struct request *request, GError **error)
{
    struct live *live = request->session->live;
    if (!check_live(request, error))
        return false;
    if (!live->is_launch)
        return fail(error, "the shell did not start this program, and does not end it; use detach");
    kill(live->client, SIGTERM);
    if (!live_await_end(live, KILL_PATIENCE_US) && !interrupt_pending()) {
        cli_say("the program has not ended yet; letting its threads go on, and waiting for it");
        while (live_await(live) && live_is_on(live) && !interrupt_pending())
            live_tell(live, LIVE_CONTINUE);
    }
    interrupt_clear();
    return stop_show(request, error);
}

const struct command command_run = {
    .name = "run",
    .operands = "[OPTION... --] COMMAND...",
    .summary = "Record a command, until a breakpoint or its end",
    .details =
        "The options are those of oplog-bpf, and the log (oplog.db) becomes the current one.\n"
        "The command gets no input. Ctrl-C stops it at its next op.\n",
    .examples = "run java -cp 'app.jar:lib/*' app.Demo\nrun -o new.db --source src -- mvn test\n",
    .topic = TOPIC_PATH,
    .passes_on = PASSES_COMMAND,
    .run = run,
};

const struct command command_attach = {
    .name = "attach",
    .operands = "PID [OPTION...]",
    .summary = "Record a running process, which runs on until a breakpoint",
    .details =
        "The options are those of oplog-bpf, and the log (oplog.db) becomes the current one.\n",
    .examples = "attach 4711\nattach 4711 -o job.db --source src\n",
    .passes_on = PASSES_OPTIONS,
    .run = attach,
};

const struct command command_continue = {
    .name = "continue",
    .summary = "Let the stopped thread go on, and wait for the next stop or the end",
    .examples = "continue\n",
    .run = go_on,
};

const struct command command_step = {
    .name = "step",
    .summary = "Go on to the stopped thread's next op; or stop a running program at its next",
    .examples = "step\n",
    .run = go_on,
};

const struct command command_detach = {
    .name = "detach",
    .summary = "End the recording and let the program run on, as leaving the shell does",
    .examples = "detach\n",
    .run = detach,
};

const struct command command_kill = {
    .name = "kill",
    .summary = "End the command that run started, and its children, with SIGTERM",
    .examples = "kill\n",
    .run = terminate,
};
