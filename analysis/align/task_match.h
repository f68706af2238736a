/* Giving each task, or each whole thread, the one in the other run that did the same work. */
#pragma once

#include "analysis/align/tasks.h"

enum { NO_PARTNER = -1 };

/*
 * For each of A's struct task, the index of one of B's or NO_PARTNER; for the caller to free. They
 * pair by their bits, and then by how near their values are. Only where that does
 * not tell do they go by what came before them on their threads, by name and by order. `known`
 * may have, for tasks that are whole threads, the partners of some of A's threads.
 */
int *partners_find(GArray *const tasks[RUNS], GHashTable *known);
