/*
 * Rows of integers, fetched many at a time. An SQL function takes each row's columns in one call,
 * which costs far less than stepping to a row and asking for them one by one. Private to store/.
 */
#pragma once

#include "store/database.h"

enum { MOST_COLUMNS = 20, ROWS_AT_A_TIME = 64 };

struct row {
    int64_t columns[MOST_COLUMNS]; /* 0 for NULL */
    uint32_t nulls;                /* a bit for each column */
};

struct rows {
    sqlite3_stmt *statement; /* NULL once it has ended */
    struct row fetched[ROWS_AT_A_TIME];
    unsigned count, next;
    bool is_fetching;
};

/*
 * Gives SQLite a function of this name. A statement for `rows` has it in its WHERE clause, with the
 * columns as its arguments, and must need no sorting.
 */
void rows_prepare(struct rows *rows, struct database *database, const char *function);
void rows_start(struct rows *rows, sqlite3_stmt *statement);
/* The first that has not been passed, or NULL. */
const struct row *rows_peek(struct rows *rows, struct database *database);

static inline void rows_pass(struct rows *rows)
{
    rows->next++;
}

static inline bool row_has(const struct row *row, int column)
{
    return !(row->nulls >> column & 1);
}

static inline int64_t row_integer_or(const struct row *row, int column, int64_t fallback)
{
    return row_has(row, column) ? row->columns[column] : fallback;
}
