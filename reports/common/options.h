/* Options as tables, from which come their parsing, their help and their completion. */
#pragma once

#include "base/error.h"

/* What a word stands for, so that the console can complete it. */
enum topic {
    TOPIC_NONE,
    TOPIC_COMMAND,
    TOPIC_PATH,
    TOPIC_LOG, /* a loaded one */
    TOPIC_OP_NAME,
    TOPIC_CLASS,
    TOPIC_SOURCE_FILE,
    TOPIC_THREAD,
    TOPIC_DTYPE,
    TOPIC_LAYER,
    TOPIC_VARIABLE,
    TOPIC_TEST,
};

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): its tables read best in this order
struct option {
    const char *name;
    char letter;       /* or 0 */
    const char *value; /* as the help names it; NULL for a flag */
    const char *help;
    enum topic topic;
    const char *const *choices; /* the only values that it takes, or NULL */
};

/* The values that options were given: lists of strings, by their names. A flag's is empty. */
GHashTable *options_given_new(void);
/* The last value, or NULL. */
const char *options_last_value(GHashTable *given, const char *name);

/* Adds a table, which ends with {0} or is NULL, to an array of pointers to options. */
void options_append(GPtrArray *options, const struct option *table);

/* Collects those options' values while GLib parses a command line. */
struct option_parser;
struct option_parser *option_parser_new(const GPtrArray *options);
void option_parser_free(struct option_parser *parser);
typedef struct option_parser OptionParser;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OptionParser, option_parser_free)

const GOptionEntry *option_parser_entries(const struct option_parser *parser);
/* Moves the values into `given`. Fails if one is not among its option's choices. */
bool option_parser_finish(struct option_parser *parser, GHashTable *given, GError **error);
