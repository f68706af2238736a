/* Whether the recorder can afford to hold an array. The target decides how large those are. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/*
 * True if the bytes are at most half of the memory that is available now. Asking malloc() would not
 * do: it grants what the machine does not have.
 */
bool memory_limit_allows(uint64_t bytes);
