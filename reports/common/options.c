#include "reports/common/options.h"

struct option_parser {
    const GPtrArray *options;
    GOptionEntry *entries;
    struct found {
        char **values;
        gboolean flag;
    } * found;
};

GHashTable *options_given_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_strfreev);
}

const char *options_last_value(GHashTable *given, const char *name)
{
    char **values = g_hash_table_lookup(given, name);
    return values && values[0] ? values[g_strv_length(values) - 1] : NULL;
}

void options_append(GPtrArray *options, const struct option *table)
{
    for (; table && table->name; table++)
        g_ptr_array_add(options, (gpointer)table);
}

struct option_parser *option_parser_new(const GPtrArray *options)
{
    struct option_parser parser = {options, g_new0(GOptionEntry, options->len + 1),
                                   g_new0(struct found, options->len)};
    for (guint i = 0; i < options->len; i++) {
        const struct option *option = options->pdata[i];
        struct found *found = &parser.found[i];
        parser.entries[i] =
            (GOptionEntry){.long_name = option->name,
                           .short_name = option->letter,
                           .arg = option->value ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_NONE,
                           .arg_data = option->value ? (gpointer)&found->values : &found->flag,
                           .description = option->help,
                           .arg_description = option->value};
    }
    return g_memdup2(&parser, sizeof parser);
}

void option_parser_free(struct option_parser *parser)
{
    g_free(parser->entries);
    g_free(parser->found);
    g_free(parser);
}

const GOptionEntry *option_parser_entries(const struct option_parser *parser)
{
    return parser->entries;
}

static bool check_choices(const struct option *option, char **values, GError **error)
{
    for (; option->choices && *values; values++) {
        if (g_strv_contains(option->choices, *values))
            continue;
        g_autofree char *choices = g_strjoinv(", ", (char **)option->choices);
        return fail(error, "--%s takes one of %s, not '%s'", option->name, choices, *values);
    }
    return true;
}

bool option_parser_finish(struct option_parser *parser, GHashTable *given, GError **error)
{
    bool sound = true;
    for (guint i = 0; i < parser->options->len; i++) {
        const struct option *option = parser->options->pdata[i];
        struct found *found = &parser->found[i];
        char **values = found->flag ? g_new0(char *, 1) : g_steal_pointer(&found->values);
        if (values)
            g_hash_table_insert(given, (gpointer)option->name, values);
        sound = sound && (!values || check_choices(option, values, error));
    }
    return sound;
}
