/* Reading the offset of a field out of the machine code of a method that uses it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { NO_OFFSET = -1 };

/* For one that only returns a field or its address: `lea`, `mov` or `movzbl`, and then `ret`. */
int64_t accessor_returned_field(const uint8_t *code, size_t size);

/*
 * For a longer one: of the 8-byte fields that it loads from its own object, the one that `earlier`
 * others precede in its code.
 */
int64_t accessor_loaded_field(const uint8_t *code, size_t size, unsigned earlier);
