/*
 * The user's command. It is forked before anything else happens, so that it inherits exactly what
 * oplog-bpf was given, and it waits to exec until the recorder follows it.
 */
#pragma once

#include "base/error.h"

#include <sys/types.h>

struct command {
    pid_t pid;
    int gate; /* if this closes before command_start(), the command never runs */
};

bool command_prepare(struct command *command, char **words, GError **error);
/* False if it could not exec; it has then said why. */
bool command_start(struct command *command);
/* Its exit status as a shell gives it, or -1 if it has not ended. */
int command_poll(const struct command *command);
