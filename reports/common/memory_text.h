/* Leaks, stale arrays and races in words. */
#pragma once

#include "analysis/checks/warning.h"
#include "analysis/memory/usage.h"

/* NULL if the warning is of another kind. `op` is NULL if it has none. */
char *memory_message(struct log_reader *reader, const struct op *op, const struct warning *warning);
/* "; input 0 is stale: …", or NULL if none of the op's arrays is. */
char *memory_stale_note(struct log_reader *reader, const struct op *op);

/* "leak", "waiting", "held" or "freed". */
const char *memory_fate_name(enum fate fate);
