/*
 * The recorder's messages while it records. They are printed by a thread of their own: a terminal
 * can stop taking output, and a thread that the JVM waits for must not stop with it.
 */
#pragma once

#include <glib.h>

struct voice;

struct voice *voice_new(void);
/* Waits until all is said. */
void voice_free(struct voice *voice);

void voice_say(struct voice *voice, const char *format, ...) G_GNUC_PRINTF(2, 3);
