/* HotSpot's compressed encodings. `bias` is struct hotspot's `number_bias`. */
#pragma once

#include "base/cursor.h"

/* One number in the coding that HotSpot calls UNSIGNED5. */
uint32_t stream_number(struct cursor *stream, unsigned bias);

/* The line of a bytecode index in a method's line table, or LINE_UNKNOWN. */
int64_t stream_line(struct cursor *table, unsigned bias, int64_t bci);

/* A name in the JVM's modified UTF-8, as real UTF-8. */
char *stream_name(struct cursor *bytes);
