/*
 * The sockets that steer a recorder: one JSON object a line. When the other end of either closes,
 * the recorder lets the JVMs go. One leads to the oplog-bpf that the user started:
 *
 *   client:    its standard error, as a descriptor
 *              {"argv": [...], "pid": N}    the user's options, and where to start following
 *   recorder:  {"ready": 1}                 the command may start
 *   client:    {"report": 1}                the user asks what is running
 *              {"exit_status": N}           the command has ended
 *              {"not_started": 1}           or could not be run, and has said why
 *   recorder:  {"done": N}                  the log is closed; N is 0, or 2 after an error
 *
 * The other leads to a shell that has started that with --shell. Its first message comes before any
 * op. The recorder answers each, speaks unasked when "log" or "stop" changes, and finally closes.
 *
 *   shell:     {"serial": N,
 *               "breakpoints": [{"number", "enabled", "ignored_hits", "condition", and "line",
 *                                "op", "layer" or "nonfinite"}],
 *               "resume": N,                the stop to end, if any
 *               "step": 1 or 0}             whether to stop at the next op; if absent, no change
 *   recorder:  {"serial": N,                of the latest message
 *               "log": PATH,                once it is recording
 *               "breakpoints": [{"number", "hits"}],
 *               "stop": {"number", "op", "breakpoint", "others", "made"}}
 */
#pragma once

#include "base/error.h"

#include <cJSON.h>
#include <stdint.h>
#include <sys/types.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* sudo closes inherited descriptors, so a recorder that it starts calls back, by this name. */
int control_listen(char **name, GError **error);
/* -1 unless the peer is root or this user. */
int control_accept(int listener);
/* Fails unless the peer is root or `user`. */
int control_connect(const char *name, uid_t user, GError **error);

bool control_send_fd(int socket, int fd);
int control_receive_fd(int socket);

bool control_send(int socket, const cJSON *message);
bool control_send_number(int socket, const char *name, int number);
/* Waits for a message. NULL once the other end has closed. */
cJSON *control_receive(int socket);
/* The member of that name, or -1. */
int control_number(const cJSON *message, const char *name);
int64_t control_count(const cJSON *message, const char *name);
/* The same, or NULL. */
const char *control_text(const cJSON *message, const char *name);
void control_add_count(cJSON *message, const char *name, int64_t count);
