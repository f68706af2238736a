/* The shell's breakpoints, as the recorder tests and counts them. */
#pragma once

#include "analysis/ops/finiteness.h"
#include "base/control.h"
#include "store/write/writer.h"

enum { NO_BREAKPOINT = 0 };

struct breakpoints;

struct breakpoints *breakpoints_new(void);
void breakpoints_free(struct breakpoints *breakpoints);

/* Takes the list from a message. Those that it had before keep their hits. */
void breakpoints_replace(struct breakpoints *breakpoints, const cJSON *list);
void breakpoints_add_hits(const struct breakpoints *breakpoints, cJSON *message);

bool breakpoints_has(const struct breakpoints *breakpoints, int number);
/* Where the probes must hold threads for them: a set of PAUSE_ bits. */
uint32_t breakpoints_holds(const struct breakpoints *breakpoints);

/* Each counts a hit for all that it concerns, and returns the first that does not ignore it. */
int breakpoints_hit_before(struct breakpoints *breakpoints, const struct op *op);
int breakpoints_hit_nonfinite(struct breakpoints *breakpoints, const struct op *op);

/* The first output with a NaN or an Inf that the inputs do not explain. */
int breakpoints_nonfinite_output(struct log_writer *writer, const struct op *op);
