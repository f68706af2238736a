/* The commands that change the session: load, use, clean and exit. */
#include "reports/common/json.h"
#include "reports/shell/commands.h"
#include "reports/shell/render/table.h"

static void print_as_json(const struct session *session)
{
    g_autoptr(Json) out = json_new_array();
    for (guint i = 0; i < session->logs->len; i++) {
        const struct log *log = session->logs->pdata[i];
        json_begin_object(out, NULL);
        json_add_integer(out, "number", i + 1);
        json_add_text(out, "log", log->path);
        json_add_flag(out, "current", log == session->current);
        json_end(out);
    }
    json_print(out);
}

static void print_logs(const struct request *request)
{
    const struct session *session = request->session;
    if (request->json) {
        print_as_json(session);
        return;
    }
    if (session->logs->len == 0)
        terminal_line("No log is loaded.");
    g_autoptr(Table) table = TABLE(0, ">", "", "");
    for (guint i = 0; i < session->logs->len; i++) {
        const struct log *log = session->logs->pdata[i];
        table_add_count(table, i + 1);
        table_add(table, STYLE_NAME, "%s", log->path);
        table_add(table, STYLE_GOOD, "%s", log == session->current ? "current" : "");
    }
}

/* As in "load trainingLog FILE". The file's content tells the same. */
static bool names_a_kind(const char *word)
{
    return session_kind_length(word) && !strchr(word, '=');
}

static bool load(struct request *request, GError **error)
{
    struct session *session = request->session;
    for (char **path = request->operands; *path; path++)
        if (!names_a_kind(*path) && !session_load(session, *path, error))
            return false;
    struct log *log = session->current;
    if (request->operands[0] && log && log->aot && !open_cache_read(log->aot, error)) {
        if (!log->aot->files->len)
            session_forget(session, log);
        return false;
    }
    print_logs(request);
    return true;
}

static bool use(struct request *request, GError **error)
{
    if (!request->operands[0])
        return fail(error, "use takes a loaded log, or its number; load lists them");
    struct log *log = session_find(request->session, request->operands[0], error);
    if (!log)
        return false;
    request->session->current = log;
    print_logs(request);
    return true;
}

static bool clean(struct request *request, GError **error)
{
    struct session *session = request->session;
    g_autoptr(GHashTable) chosen = g_hash_table_new(NULL, NULL);
    for (char **name = request->operands; *name; name++) {
        struct log *log = session_find(session, *name, error);
        if (!log)
            return false;
        g_hash_table_add(chosen, log);
    }
    for (guint i = session->logs->len; i-- > 0;)
        if (!request->operands[0] || g_hash_table_contains(chosen, session->logs->pdata[i]))
            session_forget(session, session->logs->pdata[i]);
    print_logs(request);
    return true;
}

static bool leave(struct request *request, G_GNUC_UNUSED GError **error)
{
    request->session->ended = true;
    return true;
}

const struct command command_load = {
    .name = "load",
    .operands = "[FILE|FOLDER...]",
    .summary = "Open logs, and list those that are open",
    .details = "The last becomes the current log, which the other commands read. A log that is\n"
               "still being written needs no second load: each command sees it as it is by then.\n"
               "A folder of logs, such as one from each host of a job, is one run.\n"
               "The map, training log and production log of a Java AOT cache are one entry too.\n",
    .examples = "load before.db after.db\nload aot.map training.log production.log\n",
    .topic = TOPIC_PATH,
    .most_operands = -1,
    .run = load,
};

const struct command command_use = {
    .name = "use",
    .operands = "LOG",
    .summary = "Make another loaded log the current one",
    .examples = "use before.db\nuse 2\n",
    .topic = TOPIC_LOG,
    .most_operands = 1,
    .run = use,
};

const struct command command_clean = {
    .name = "clean",
    .operands = "[LOG...]",
    .summary = "Forget these logs, or all; their files stay",
    .examples = "clean\nclean before.db\n",
    .topic = TOPIC_LOG,
    .most_operands = -1,
    .run = clean,
};

const struct command command_exit = {
    .name = "exit",
    .summary = "Leave the shell, as Ctrl-D does",
    .examples = "exit\n",
    .run = leave,
};
