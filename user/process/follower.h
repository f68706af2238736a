/*
 * Follows the processes of a run, and answers the probes' requests. Its owner is the thread that
 * serves holds, so nothing here is slow: attaching goes to a thread of its own.
 */
#pragma once

#include "user/process/tracee.h"

struct follower;

/* Starts at a process that is running, or that is about to exec the user's command. */
struct follower *follower_new(const struct recording *recording, pid_t root, bool running,
                              GError **error);
/* Starts taking the probes off. */
void follower_free(struct follower *follower);

/* Readable when a thread is held. */
int follower_fd(const struct follower *follower);
/* Answers what is waiting. Call it several times a second: that is the pulse that probes watch. */
void follower_serve(struct follower *follower, bool readable);

/* Lets no more ops begin. False until the catalog has all there is to say: serve, and retry. */
bool follower_finish(struct follower *follower);

/* False while a running root is still being examined. Sets *error if it cannot be recorded. */
bool follower_is_ready(struct follower *follower, enum tracee_state *root, GError **error);

bool follower_root_is_alive(const struct follower *follower);
bool follower_root_is_recorded(const struct follower *follower);
/* How many are alive. */
unsigned follower_processes(const struct follower *follower);
/* The pid of any JVM of the run that is still alive, or 0. */
pid_t follower_live_jvm(const struct follower *follower);
