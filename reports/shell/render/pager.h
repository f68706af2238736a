/* Standard output through a pager, which starts only once the output outgrows the terminal. */
#pragma once

#include <stdbool.h>

struct pager;

/* NULL, and no change, unless standard output is a terminal. */
struct pager *pager_start(void);
/* Waits for the user to close it. Returns whether that cut the command short. */
bool pager_end(struct pager *pager);
