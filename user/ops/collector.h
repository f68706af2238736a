/*
 * The thread that empties the events ring into the log, and does all the heavy work: ordering,
 * hashing and summarising arrays, and SQLite. The ring is its queue: when that fills, ops wait.
 */
#pragma once

#include "user/process/tracee.h"

struct collector;

/* Creates the log, as the calling user. */
struct collector *collector_start(const struct recording *recording, GError **error);

/* Asks it to take what is left and close the log. Holds must be served until it is done. */
void collector_stop(struct collector *collector, enum ending ending, int exit_status);
/* Has it tell a shell that the recording has begun. */
void collector_announce(struct collector *collector);
/* Whether that shell has left. */
bool collector_is_detached(const struct collector *collector);
/* Has it report the ops that are running now. */
void collector_report(struct collector *collector);
/* True once it has stopped, as asked or because the log cannot be written. */
bool collector_is_done(const struct collector *collector);

/* Frees it. Fails if the log could not be written. */
bool collector_join(struct collector *collector, struct log_totals *totals, GError **error);
