/*
 * Rows printed in aligned columns. They go out some hundreds at a time, so a table of
 * any length starts at once and takes little memory; a later, wider cell widens its column.
 */
#pragma once

#include "reports/common/terminal.h"

#include <stdint.h>

struct table;

/* A heading that starts with '>' is that of a column set to the right. The list ends with NULL. */
struct table *table_new(int indent, const char *const *headings);
#define TABLE(indent, ...) table_new(indent, (const char *const[]){__VA_ARGS__, NULL})
/* Prints what is left. A table with no rows prints nothing, and empty headings take no line. */
void table_end(struct table *table);
typedef struct table Table;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_end)

/* Each adds the next cell, row by row. Any text is safe to pass. */
void table_add(struct table *table, enum style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Frees the text. NULL leaves the cell empty. */
void table_take(struct table *table, enum style style, char *text);
void table_add_count(struct table *table, int64_t count);
/* A negative time is a dash. */
void table_add_time(struct table *table, int64_t ns);
