#include "reports/shell/commands.h"

#include "base/cli.h"
#include "reports/shell/aot/commands.h"
#include "reports/shell/commands/help.h"
#include "reports/shell/interrupt.h"
#include "reports/shell/live/stop.h"
#include "reports/shell/request.h"
#include "reports/shell/spelling.h"

#include <stdio.h>

const struct command *const commands[] = {
    // clang-format off
    &command_info,
    &command_ls,
    &command_describe,
    &command_print,
    &command_tree,
    &command_calls,
    &command_list,
    &command_warning, &command_memory,
    &command_compare,
    &command_find,
    &command_sql,
    &command_run,
    &command_attach,
    &command_break,
    &command_enable,
    &command_disable,
    &command_delete,
    &command_ignore,
    &command_continue,
    &command_step,
    &command_where,
    &command_detach,
    &command_kill,
    &command_load,
    &command_use,
    &command_clean,
    &command_help,
    &command_exit,
    NULL,
    // clang-format on
};

const char *commands_nearest(const char *word)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const struct command *const *command = commands; *command; command++)
        g_ptr_array_add(names, (gpointer)(*command)->name);
    return spelling_nearest(word, names);
}

const struct command *commands_find(const char *name, GError **error)
{
    for (const struct command *const *command = commands; *command; command++)
        if (g_str_equal((*command)->name, name))
            return *command;
    if (g_str_equal(name, "quit"))
        return &command_exit;
    const char *nearest = commands_nearest(name);
    if (nearest)
        error_set(error, "there is no command '%s'; did you mean '%s'?", name, nearest);
    else
        error_set(error, "there is no command '%s'; help lists them", name);
    return NULL;
}

const struct command *commands_find_in(const struct session *session, const char *name,
                                       GError **error)
{
    return (session->current && session->current->aot ? aot_commands_find(name) : NULL)
               ?: commands_find(name, error);
}

static bool run(struct request *request, char **words, GError **error)
{
    const struct command *command = request->command =
        commands_find_in(request->session, words[0], error);
    g_auto(GStrv) respelt = command && command->reads_cache ? aot_commands_respell(words) : NULL;
    if (!command || !request_parse(request, respelt ?: words, error))
        return false;
    if (request_flag(request, "help")) {
        help_explain(command, request->json);
        return true;
    }
    if (command->reads_cache &&
        !open_cache_read((request->log = request->session->current)->aot, error))
        return false;
    if (command->reads_log) {
        request->log = request->session->current;
        if (!request->log)
            return fail(error, "%s needs a log; open one with: load FILE", command->name);
        request->stopped_op = stop_op(request->session);
        if (!(request->reader = log_open(request->log, error)))
            return false;
    }
    g_autoptr(GError) own = NULL;
    bool done = command->run(request, &own);
    /* After the reader's first error, "there is no such op" would be a guess. */
    if (request->reader && !log_reader_check(request->reader, error))
        return false;
    if (!done)
        g_propagate_error(error, g_steal_pointer(&own));
    return done;
}

int commands_run_words(struct session *session, char **words)
{
    g_autoptr(GError) error = NULL;
    g_auto(Request) request = {.session = session, .json = session->json};
    bool done = run(&request, words, &error) && cli_flush(&error);
    fflush(stdout);
    if (interrupt_pending())
        return EXIT_INTERRUPTED;
    return done ? request.exit_status : cli_fail(error);
}

int commands_run_line(struct session *session, const char *line)
{
    g_autofree char *text = g_strstrip(g_strdup(line));
    if (!text[0] || text[0] == '#')
        return EXIT_SUCCESS;
    g_auto(GStrv) words = g_strsplit_set(text, " \t", 2);
    const struct command *command = commands_find(words[0], NULL);
    if (command && !command->verbatim) {
        g_clear_pointer(&words, g_strfreev);
        if (!g_shell_parse_argv(text, NULL, &words, NULL)) {
            cli_say("a quote is not closed in: %s", text);
            return EXIT_UNUSABLE;
        }
    }
    return commands_run_words(session, words);
}
