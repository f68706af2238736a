/* Reading a command's words into a request. */
#pragma once

#include "reports/shell/command.h"

/* Of struct option: the command's own, and then those that all take. */
GPtrArray *request_options(const struct command *command);

/* `words` starts with the name of request->command. */
bool request_parse(struct request *request, char **words, GError **error);

void request_clear(struct request *request);
typedef struct request Request;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)
