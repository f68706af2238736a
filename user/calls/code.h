/* Where in a function's machine code its probes can go. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/*
 * Finds an instruction that every call passes once, with the stack and the arguments as they were
 * on entry, and appends the offset of each `ret` to `returns`, an array of size_t. False, with
 * nothing appended, unless all the bytes are sure to be instructions: a probe elsewhere would
 * corrupt the process.
 */
bool code_find_probe_points(const uint8_t *code, size_t size, size_t *entry, GArray *returns);

/* A direct call. Both are offsets from the function's start. */
struct direct_call {
    int64_t target;
    size_t next; /* to which it returns, and where a probe can go */
};

/* Of struct direct_call. None, unless all the bytes are sure to be instructions. */
GArray *code_find_calls(const uint8_t *code, size_t size);
