/* A user's own SQL, which can read a log and nothing more. */
#pragma once

#include "store/read/reader.h"

struct query;

enum value_type { VALUE_NULL, VALUE_INTEGER, VALUE_REAL, VALUE_TEXT, VALUE_BLOB };

struct value {
    enum value_type type;
    int64_t integer;
    double real;
    const char *bytes; /* of a text or a blob; they last until the next row */
    size_t size;
};

/* One statement. The views are this program's own, never those in the file. */
struct query *query_new(struct log_reader *reader, const char *sql, GError **error);
void query_free(struct query *query);
typedef struct query Query;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, query_free)

/* Ends with NULL. */
const char *const *query_columns(const struct query *query);
/* False at the end, and then *error is set if that came early. */
bool query_next(struct query *query, GError **error);
struct value query_value(struct query *query, int column);

struct stored_table {
    const char *name, *columns; /* interned */
    int64_t rows;               /* -1 for a view */
};

/* Of struct stored_table: the views, and then the tables. */
GArray *query_tables(struct log_reader *reader);
