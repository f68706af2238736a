#include "base/cli.h"
#include "base/text.h"
#include "reports/shell/commands.h"
#include "reports/shell/console.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_LINE = 1 << 20 };

static const char examples[] =
    "With no command, it is a console at a terminal, and otherwise reads commands from its input.\n"
    "'oplog help' lists the commands, and 'oplog help COMMAND' explains one.\n"
    "\n"
    "Examples:\n"
    "  oplog oplog.db\n"
    "  oplog oplog.db warning check\n"
    "  oplog oplog.db ls --op matmul --sort time --limit 5 --json\n"
    "  oplog before.db after.db compare\n"
    "  oplog aot.map training.log production.log describe AdamUpdater\n"
    "  printf 'describe 17\\nprint 17 out0\\n' | oplog oplog.db\n";

/*
 * A word that is no command is a log if it looks like a path or names a file, or if it comes first
 * and is not a command misspelt.
 */
static bool is_log(const char *word, bool first)
{
    if (commands_find(word, NULL))
        return first && (log_is_at(word) || log_set_is_at(word));
    return strpbrk(word, "./=") || g_file_test(word, G_FILE_TEST_EXISTS) ||
           (first && !commands_nearest(word));
}

static char **find_command(char **argv)
{
    char **word = argv + 1;
    for (bool first = true; *word; word++) {
        if (**word == '-')
            continue;
        if (!is_log(*word, first))
            break;
        first = false;
    }
    return word;
}

/* Stops one byte past the longest. False at the end of the input. */
static bool read_line(GString *line)
{
    g_string_truncate(line, 0);
    int byte = 0;
    while (line->len <= LONGEST_LINE && (byte = getchar()) != EOF && byte != '\n')
        g_string_append_c(line, (char)byte);
    return byte != EOF || line->len;
}

/* Goes on after an error, and returns the last status that was not 0. */
static int run_input(struct session *session)
{
    int status = EXIT_SUCCESS;
    g_autoptr(GString) line = g_string_new(NULL);
    while (!session->ended && read_line(line)) {
        if (line->len > LONGEST_LINE) {
            cli_say("a line on standard input is longer than 1 MiB; give one command a line");
            return EXIT_UNUSABLE;
        }
        size_t mark = g_str_has_prefix(line->str, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
        status = commands_run_line(session, line->str + mark) ?: status;
    }
    if (ferror(stdin)) {
        cli_say("cannot read the commands on standard input: %s", g_strerror(errno));
        return EXIT_UNUSABLE;
    }
    return status;
}

static bool asks_for_help(char **words)
{
    return g_strv_contains((const char *const *)words, "--help") ||
           g_strv_contains((const char *const *)words, "-h");
}

/* The console's own advice, to load one, is of no use on a command line. */
static bool check_order(const struct session *session, char **words, GError **error)
{
    const struct command *command = *words ? commands_find(*words, NULL) : NULL;
    return session->current || !command || !command->reads_log || asks_for_help(words) ||
           fail(error, "%s needs a log, which comes first: oplog LOG %s", *words, *words);
}

static bool start(struct session *session, char **argv, char **command, GError **error)
{
    gboolean json = FALSE;
    const GOptionEntry options[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON from every command", NULL},
        {0},
    };
    const struct cli cli = {.name = "oplog",
                            .operands = "[LOG...] [COMMAND...]",
                            .summary = "Explore recorded runs, and find their problems.",
                            .examples = examples,
                            .options = options};
    g_autofree char **own = g_new0(char *, command - argv + 1);
    g_auto(GStrv) logs = cli_parse(&cli, memcpy(own, argv, (command - argv) * sizeof *own), error);
    session->json = json;
    for (char **log = logs; log && *log; log++)
        if (!session_load(session, *log, error))
            return false;
    return logs && check_order(session, command, error);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Session) session = session_new();
    char **command = find_command(argv);
    if (!start(session, argv, command, &error))
        return cli_fail(error);
    if (*command)
        return console_run_once(session, command);
    if (!isatty(STDIN_FILENO))
        return run_input(session);
    console_run(session);
    return EXIT_SUCCESS;
}
