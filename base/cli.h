/* What all of oplog's programs do alike on the command line. */
#pragma once

#include "base/error.h"

enum { EXIT_UNUSABLE = 2 }; /* a usage error, or a file that cannot be used */

struct cli {
    const char *name;
    const char *operands;
    const char *summary;
    const char *examples;
    const GOptionEntry *options;
    bool operands_end_options;        /* the operands are a command, with options of its own */
    const GOptionEntry *more_options; /* or NULL */
};

/* Returns the operands. Answers --help and --version by exiting. */
GStrv cli_parse(const struct cli *cli, char **argv, GError **error);

/* The values of --from and --to, either of which may be NULL. */
bool cli_parse_op_range(const char *from, const char *to, gint64 *first, gint64 *last,
                        GError **error);

/* One line on standard error, after the program's name. Any text is safe to pass. */
void cli_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Says "3 arrays REST", unless there are none. */
void cli_say_count(gint64 count, const char *noun, const char *rest);

/* Says the error, and returns the exit status for it. */
int cli_fail(const GError *error);

/* Fails if anything printed to standard output could not be written. */
bool cli_flush(GError **error);
