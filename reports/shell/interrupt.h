/* Ending a command early, at Ctrl-C or when its pager is closed. The readers then fail. */
#pragma once

#include <stdbool.h>

enum { EXIT_INTERRUPTED = 130 };

/* Safe in a signal handler. */
void interrupt_raise(void);
void interrupt_clear(void);
/* A loop that prints or computes for long, and reads no log meanwhile, must ask this. */
bool interrupt_pending(void);
/* The opposite, for log_reader_watch(). */
bool interrupt_allows(void *unused);
