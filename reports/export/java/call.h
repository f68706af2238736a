/* The parts of a reproducer that depend on its op. */
#pragma once

#include "store/read/reader.h"

#include <stdio.h>

#define STATEMENT "        "

/* Fails, with the remedy, unless the op is one that can be run again and fits in a Java file. */
bool java_check(struct log_reader *reader, const struct op *op, GError **error);

/* Whether the reproducer holds an array's values: those that the op reads, or is judged by. */
bool java_needs_values(const struct op *op, enum side side, unsigned position);

/* Whether the op is a failed request for the shapes of its outputs. */
bool java_is_shapes_only(const struct op *op);

/* Whether it is that, or a custom op. */
bool java_is_custom(const struct op *op);

/* For any other op: fails unless it is a legacy op or a sort, and the log has all that it takes. */
bool java_check_entry(const struct op *op, GError **error);

/* The statements that name such an op's entry point, and give it all but its arrays. */
void java_write_entry(FILE *out, const struct op *op);

/* The comment at the top. `file` is the name by which it says to run it. */
void java_write_header(FILE *out, struct log_reader *reader, const struct op *op, const char *file);

/* The class Reproducer. Adds each array that is too large for it to `large`, once for a content. */
void java_write_call(FILE *out, struct log_reader *reader, const struct op *op, GPtrArray *large);

/* The class Values, which holds those. One array at a time is in memory. */
void java_write_values(FILE *out, struct log_reader *reader, const GPtrArray *large);
