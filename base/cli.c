#include "base/cli.h"

#include "base/memory.h"
#include "base/text.h"

#include <locale.h>
#include <stdio.h>

GStrv cli_parse(const struct cli *cli, char **argv, GError **error)
{
    /* Only the character set: numbers are written alike in every locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    g_set_prgname(cli->name);
    memory_watch(cli->name);

    gboolean version = FALSE;
    const GOptionEntry common[] = {
        {"version", 0, 0, G_OPTION_ARG_NONE, &version, "Print the version", NULL},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(cli->operands);
    g_option_context_set_summary(context, cli->summary);
    g_option_context_set_description(context, cli->examples);
    g_option_context_set_strict_posix(context, cli->operands_end_options);
    g_option_context_add_main_entries(context, cli->options, NULL);
    if (cli->more_options)
        g_option_context_add_main_entries(context, cli->more_options, NULL);
    g_option_context_add_main_entries(context, common, NULL);

    g_auto(GStrv) words = g_strdupv(argv);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &words, &cause)) {
        error_set(error, "%s; see %s --help", cause->message, cli->name);
        return NULL;
    }
    if (version) {
        printf("%s %s\n", cli->name, OPLOG_VERSION);
        exit(EXIT_SUCCESS);
    }
    return g_strdupv(words + (g_strcmp0(words[1], "--") == 0 ? 2 : 1));
}

static bool parse_op_id(const char *option, const char *text, gint64 *id, GError **error)
{
    return g_ascii_string_to_signed(text, 10, 0, G_MAXINT64, id, NULL) ||
           fail(error, "%s takes an op id, a whole number from 0, not '%s'", option, text);
}

bool cli_parse_op_range(const char *from, const char *to, gint64 *first, gint64 *last,
                        GError **error)
{
    *first = 0;
    *last = G_MAXINT64;
    return (!from || parse_op_id("--from", from, first, error)) &&
           (!to || parse_op_id("--to", to, last, error)) &&
           (*first <= *last || fail(error, "--from %s is after --to %s; swap them", from, to));
}

void cli_say(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *safe = text_for_terminal(message);
    fprintf(stderr, "%s: %s\n", g_get_prgname(), safe);
}

void cli_say_count(gint64 count, const char *noun, const char *rest)
{
    g_autofree char *things = text_count(count, noun);
    if (count)
        cli_say("%s %s", things, rest);
}

int cli_fail(const GError *error)
{
    cli_say("%s", error->message);
    return EXIT_UNUSABLE;
}

bool cli_flush(GError **error)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) || fail_errno(error, "cannot write the output");
}
