#include "reports/shell/request.h"

#include "reports/shell/spelling.h"

#include <inttypes.h>
#include <string.h>

static const struct option common[] = {
    {.name = "json", .help = "Print JSON"},
    {.name = "help", .letter = 'h', .help = "Explain the command"},
    {0},
};

GPtrArray *request_options(const struct command *command)
{
    GPtrArray *all = g_ptr_array_new();
    const struct option *lists[] = {command->options, command->more_options, common};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        options_append(all, lists[i]);
    return all;
}

static bool refuse_option(const struct command *command, const GPtrArray *options, const char *word,
                          GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < options->len; i++)
        g_ptr_array_add(names, g_strconcat("--", ((struct option *)options->pdata[i])->name, NULL));
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    g_autofree char *otherwise = g_strdup_printf("see help %s", command->name);
    g_autofree char *advice = spelling_advice(name, names, otherwise);
    return fail(error, "%s has no option %s; %s", command->name, name, advice);
}

/* Takes the options out of *words. */
static bool parse_options(struct request *request, const GPtrArray *options, char ***words,
                          GError **error)
{
    g_autoptr(OptionParser) parser = option_parser_new(options);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    g_option_context_add_main_entries(context, option_parser_entries(parser), NULL);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, words, &cause))
        return fail(error, "%s; see help %s", cause->message, request->command->name);
    return option_parser_finish(parser, request->given, error);
}

static bool parse_words(struct request *request, char **given, GError **error)
{
    const struct command *command = request->command;
    g_autoptr(GPtrArray) options = request_options(command);
    g_auto(GStrv) words = g_strdupv(given);
    if (!parse_options(request, options, &words, error))
        return false;
    g_autoptr(GStrvBuilder) operands = g_strv_builder_new();
    bool options_ended = false;
    for (char **word = words + 1; *word; word++) {
        bool is_option = !options_ended && (*word)[0] == '-' &&
                         (g_ascii_isalpha((*word)[1]) || (*word)[1] == '-');
        if (!is_option)
            g_strv_builder_add(operands, *word);
        else if (!(options_ended = g_str_equal(*word, "--")))
            return refuse_option(command, options, *word, error);
    }
    request->operands = g_strv_builder_end(operands);
    int most = command->most_operands;
    return most < 0 || (int)g_strv_length(request->operands) <= most ||
           fail(error, "%s has no use for '%s'; see help %s", command->name,
                request->operands[most], command->name);
}

/* Here an option is one only at either end of the text. */
static void parse_verbatim(struct request *request, char **words)
{
    char *text = g_strstrip(g_strjoinv(" ", words + 1));
    for (const struct option *option = common; option->name; option++) {
        g_autofree char *pattern =
            g_strdup_printf("^--%s(\\s+|$)|\\s+--%s$", option->name, option->name);
        g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
        g_autofree char *before = text;
        text = g_regex_replace_literal(regex, before, -1, 0, "", 0, NULL);
        if (!g_str_equal(before, text))
            g_hash_table_insert(request->given, (gpointer)option->name, g_new0(char *, 1));
    }
    request->operands = g_memdup2((char *[]){text, NULL}, 2 * sizeof text);
}

static void parse_passed_on(struct request *request, char **words)
{
    g_autoptr(GStrvBuilder) operands = g_strv_builder_new();
    bool is_foreign = false;
    while (*++words) {
        const char *own = is_foreign                                                   ? NULL
                          : g_str_equal(*words, "--json")                              ? "json"
                          : g_str_equal(*words, "--help") || g_str_equal(*words, "-h") ? "help"
                                                                                       : NULL;
        if (own)
            g_hash_table_insert(request->given, (gpointer)own, g_new0(char *, 1));
        else
            g_strv_builder_add(operands, *words);
        is_foreign |= !own && request->command->passes_on == PASSES_COMMAND;
    }
    request->operands = g_strv_builder_end(operands);
}

bool request_parse(struct request *request, char **words, GError **error)
{
    request->given = options_given_new();
    if (request->command->verbatim)
        parse_verbatim(request, words);
    else if (request->command->passes_on)
        parse_passed_on(request, words);
    else if (!parse_words(request, words, error))
        return false;
    request->json |= request_flag(request, "json");
    return true;
}

void request_clear(struct request *request)
{
    g_clear_pointer(&request->reader, log_reader_free);
    g_clear_pointer(&request->operands, g_strfreev);
    g_clear_pointer(&request->given, g_hash_table_unref);
}

bool request_flag(const struct request *request, const char *option)
{
    return request_values(request, option);
}

char *const *request_values(const struct request *request, const char *option)
{
    return g_hash_table_lookup(request->given, option);
}

const char *request_value(const struct request *request, const char *option)
{
    return options_last_value(request->given, option);
}

bool request_number(const struct request *request, const char *option, int64_t *number,
                    GError **error)
{
    const char *text = request_value(request, option);
    return !text || g_ascii_string_to_signed(text, 10, 0, G_MAXINT64, number, NULL) ||
           fail(error, "--%s takes a whole number from 0, not '%s'", option, text);
}

struct op *request_op(const struct request *request, const char *text, GError **error)
{
    int64_t id;
    if (!g_ascii_string_to_signed(text, 10, 0, G_MAXINT64, &id, NULL)) {
        error_set(error, "'%s' is not an op's id; ls lists them", text);
        return NULL;
    }
    struct op *op = log_reader_op(request->reader, id);
    int64_t last = op ? id : log_reader_last_op(request->reader);
    if (!op && last == NO_OP)
        error_set(error, "%s holds no ops", request->log->path);
    else if (!op && id > last)
        error_set(error, "there is no op %" PRId64 "; the last is %" PRId64, id, last);
    else if (!op)
        error_set(error, "op %" PRId64 " is missing from the log; info says what was lost", id);
    return op;
}
