/*
 * Tells a thread that is stuck from one that is busy or slow. A thread gets on if it says so, if it
 * computes, or if a write of its own completes: one call into SQLite can do a gigabyte of those.
 */
#pragma once

enum { WATCHDOG_PATIENCE_MS = 1500 };

struct watchdog;

/* Watches the calling thread. `on_stall` runs on another, again and again while a stall lasts. */
struct watchdog *watchdog_new(void (*on_stall)(void *context), void *context);
void watchdog_free(struct watchdog *watchdog);

void watchdog_feed(struct watchdog *watchdog);
