/*
 * The recorder's messages while it records. They are printed by a thread of their own: a terminal
 * can stop taking output, and a thread that the JVM waits for must not stop with it.
 */
#pragma once

#include <glib.h>

struct messages;

struct messages *messages_new(void);
/* Waits until all is said. */
void messages_free(struct messages *messages);

void messages_say(struct messages *messages, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* On a terminal only. `doing` must last, and a share of 1 clears the line. */
void messages_show_progress(struct messages *messages, const char *doing, double share);
