/* How several commands show the same things. */
#pragma once

#include "analysis/query/totals.h"
#include "reports/common/json.h"
#include "reports/shell/render/table.h"

/* "float32 [2,3]", or why there is no such thing. */
void show_append_array(GString *out, const struct array *array);
/* "float32 [2,3] [3,4] -> [2,4]": a type is said where it changes. */
char *show_arrays(const struct op *op);

/* "tid 4712 of pid 4711", and which executor that is, if any. */
char *show_tid(const struct thread *thread);

/* The user's line, and then the site if that is another: "Demo.java:12 in BaseLayer.java:312". */
char *show_lines(const struct stack *stack);
/* A frame's own line of source without its indentation, or NULL. */
char *show_source(struct log_reader *reader, const struct frame *frame);

/* One row for an op, in a table from show_op_table(). */
struct table *show_op_table(int indent, bool headings);
void show_op_row(struct table *table, const struct op *op);

/* "site", "layer". */
const char *show_key_name(enum total_key key);
/* Prints at most `most` tallies, which total_by() has merged by `key`. */
void show_tallies(struct log_reader *reader, const GArray *tallies, enum total_key key, int indent,
                  int64_t most);
/* The same as a JSON array. */
void show_add_tallies(struct json *out, const char *name, struct log_reader *reader,
                      const GArray *tallies, enum total_key key, int64_t most);
/* The members that any total has. */
void show_add_counts(struct json *out, const struct total *total);
/* The members "inputs" and "outputs", with only types and shapes. */
void show_add_shapes(struct json *out, const struct op *op);
