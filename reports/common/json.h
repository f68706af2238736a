/*
 * Writing JSON as a stream of members. A tree would do for most of it, but not for an array of a
 * billion elements, nor for numbers that must keep every bit.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Starts a member of an object or, with no name, an element of an array. Returns `out`. */
GString *json_member(GString *out, const char *name);

/* NULL gives null. */
void json_add_text(GString *out, const char *name, const char *text);
void json_add_integer(GString *out, const char *name, int64_t number);
/* A negative number gives null: no time, no op, no status. */
void json_add_count(GString *out, const char *name, int64_t number);
void json_add_flag(GString *out, const char *name, bool flag);

/* Prints the text as one line of standard output. */
void json_print(const GString *out);
/* Between two members of a long list: prints most of the text so far, and drops it from `out`. */
void json_spill(GString *out);
