/* Which ops have their values, in words. */
#pragma once

#include "store/model/run.h"

/* NULL if neither the budget nor --every has left any out. */
char *kept_text(const struct run *run);
