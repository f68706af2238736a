/* The data flow of two runs, followed a window at a time. It sets the links and marks of their ops.
 */
#pragma once

#include "analysis/align/alignment.h"

struct links;

struct links *links_new(void);
void links_free(struct links *links);

/* Does nothing until the runs first differ in anything: what came before has nothing to pass on. */
void links_update(struct links *links, const struct alignment *alignment);
/* Forgets what is old and has nothing to pass on, and keeps the ops that it still refers to. */
void links_keep(struct links *links, const struct loaded_run *run, int which);
