/* The shell's commands: finding one, reading its words and running it. */
#pragma once

#include "reports/shell/command.h"

extern const struct command *const commands[]; /* ends with NULL */

extern const struct command command_load, command_use, command_clean, command_exit, command_help,
    command_info, command_ls, command_describe, command_print, command_tree, command_calls,
    command_list, command_warning, command_memory, command_compare, command_find, command_sql,
    command_run, command_attach, command_break, command_enable, command_disable, command_delete,
    command_ignore, command_continue, command_step, command_where, command_detach, command_kill;

/* The name of a command that is near the word, or NULL. */
const char *commands_nearest(const char *word);
/* The error, if one is asked for, suggests the nearest name. */
const struct command *commands_find(const char *name, GError **error);
/* The same, for the kind of log that is current. */
const struct command *commands_find_in(const struct session *session, const char *name,
                                       GError **error);

/*
 * Each runs one command, says what went wrong if anything did, and returns its exit status.
 * A line is in shell quoting. If it is blank, or a comment after '#', nothing runs.
 */
int commands_run_words(struct session *session, char **words);
int commands_run_line(struct session *session, const char *line);
