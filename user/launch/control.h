/*
 * The socket between the oplog-bpf that the user started and the recorder behind it: one JSON
 * object a line. When the front's end closes, the recorder lets the JVMs go.
 *
 *   front:     its standard error, as a descriptor
 *              {"argv": [...], "pid": N}    the user's options, and where to start following
 *   recorder:  {"ready": 1}                 the command may start
 *   front:     {"report": 1}                the user asks what is running
 *              {"exit_status": N}           the command has ended
 *              {"not_started": 1}           or could not be run, and has said why
 *   recorder:  {"done": N}                  the log is closed; N is 0, or 2 after an error
 */
#pragma once

#include "base/error.h"

#include <cJSON.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* sudo closes inherited descriptors, so a recorder that it starts calls back, by this name. */
int control_listen(char **name, GError **error);
/* -1 if the peer is not root. */
int control_accept(int listener);
int control_connect(const char *name, GError **error);

bool control_send_fd(int socket, int fd);
int control_receive_fd(int socket);

bool control_send(int socket, const cJSON *message);
bool control_send_number(int socket, const char *name, int number);
/* Waits for a message. NULL once the other end has closed. */
cJSON *control_receive(int socket);
/* The member of that name, or -1. */
int control_number(const cJSON *message, const char *name);
