/* Comparing the arguments of two ops. The generator's state counts as one, "rng", if they draw. */
#pragma once

#include "analysis/load/loaded_run.h"

/* Has no elements if the op has no such argument. */
struct elements arguments_named(const struct op *op, const char *name);

/* The name of the first argument that differs, with the index at which it does; or NULL. */
const char *arguments_first_difference(const struct op *const ops[RUNS], size_t *index);

/* Releases add arguments with their old defaults, so one that only one side has proves little. */
bool arguments_both_have(const struct op *const ops[RUNS], const char *name, size_t index);

/* Where two ops' lists of one name differ, or one of them ends. */
struct argument_place {
    const char *list;
    size_t index;
};

/* Sets `places` to one for each argument that differs. */
void arguments_differences(const struct op *const ops[RUNS], GArray *places);
