/* The parameters of a statement, with types that the compiler checks. Private to store/. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A text or a blob is not copied. */
struct sql_value {
    enum { SQL_NULL, SQL_INTEGER, SQL_REAL, SQL_TEXT, SQL_BLOB } type;
    union {
        int64_t integer;
        double real;
        const void *data;
    };
    size_t bytes; /* of a blob */
};

static inline struct sql_value sql_integer_if(bool is_there, int64_t number)
{
    return (struct sql_value){.type = is_there ? SQL_INTEGER : SQL_NULL, .integer = number};
}

static inline struct sql_value sql_integer(int64_t number)
{
    return sql_integer_if(true, number);
}

/* NULL for 0: a reference to no row. */
static inline struct sql_value sql_reference(int64_t id)
{
    return sql_integer_if(id != 0, id);
}

/* NULL for a negative number: no time, depth, status or op. */
static inline struct sql_value sql_count(int64_t number)
{
    return sql_integer_if(number >= 0, number);
}

/* SQLite stores NaN as NULL, and so it does a text or a blob whose pointer is NULL. */
static inline struct sql_value sql_real(double number)
{
    return (struct sql_value){.type = SQL_REAL, .real = number};
}

static inline struct sql_value sql_text(const char *text)
{
    return (struct sql_value){.type = SQL_TEXT, .data = text};
}

static inline struct sql_value sql_blob(const void *data, size_t bytes)
{
    return (struct sql_value){.type = SQL_BLOB, .data = data, .bytes = bytes};
}

static inline struct sql_value sql_as_it_is(struct sql_value value)
{
    return value;
}

struct sql_values {
    const struct sql_value *items;
    int count;
};

/* clang-format off */
#define SQL_VALUE(x) _Generic((x),                                                                 \
    struct sql_value: sql_as_it_is,                                                                \
    char *: sql_text, const char *: sql_text,                                                      \
    double: sql_real,                                                                              \
    bool: sql_integer, int: sql_integer, unsigned: sql_integer, long: sql_integer,                 \
    unsigned long: sql_integer, long long: sql_integer)(x)
/* clang-format on */

#define SQL_EACH_17(x, ...) SQL_VALUE(x) __VA_OPT__(, SQL_EACH_16(__VA_ARGS__))
#define SQL_EACH_16(x, ...) SQL_VALUE(x) __VA_OPT__(, SQL_EACH_15(__VA_ARGS__))
#define SQL_EACH_15(x, ...) SQL_VALUE(x) __VA_OPT__(, SQL_EACH_14(__VA_ARGS__))
#define SQL_EACH_14(x, ...) SQL_VALUE(x) __VA_OPT__(, SQL_EACH_13(__VA_ARGS__))
#define SQL_EACH_13(x, ...) SQL_VALUE(x) __VA_OPT__(, SQL_EACH_12(__VA_ARGS__))
#define SQL_EACH_12(x, ...) SQL_VALUE(x) __VA_OPT__(, SQL_EACH_11(__VA_ARGS__))
#define SQL_EACH_11(x, ...) SQL_VALUE(x) __VA_OPT__(, SQL_EACH_10(__VA_ARGS__))
#define SQL_EACH_10(x, ...) SQL_VALUE(x) __VA_OPT__(, SQL_EACH_9(__VA_ARGS__))
#define SQL_EACH_9(x, ...) SQL_VALUE(x) __VA_OPT__(, SQL_EACH_8(__VA_ARGS__))
#define SQL_EACH_8(x, ...) SQL_VALUE(x) __VA_OPT__(, SQL_EACH_7(__VA_ARGS__))
#define SQL_EACH_7(x, ...) SQL_VALUE(x) __VA_OPT__(, SQL_EACH_6(__VA_ARGS__))
#define SQL_EACH_6(x, ...) SQL_VALUE(x) __VA_OPT__(, SQL_EACH_5(__VA_ARGS__))
#define SQL_EACH_5(x, ...) SQL_VALUE(x) __VA_OPT__(, SQL_EACH_4(__VA_ARGS__))
#define SQL_EACH_4(x, ...) SQL_VALUE(x) __VA_OPT__(, SQL_EACH_3(__VA_ARGS__))
#define SQL_EACH_3(x, ...) SQL_VALUE(x) __VA_OPT__(, SQL_EACH_2(__VA_ARGS__))
#define SQL_EACH_2(x, ...) SQL_VALUE(x) __VA_OPT__(, SQL_EACH_1(__VA_ARGS__))
#define SQL_EACH_1(x) SQL_VALUE(x)
#define SQL_ARRAY(...) ((const struct sql_value[]){SQL_EACH_17(__VA_ARGS__)})

/* Up to 17 integers, doubles, strings and struct sql_value. Any other type does not compile. */
#define SQL_VALUES(...)                                                                            \
    ((struct sql_values){                                                                          \
        __VA_OPT__(.items = SQL_ARRAY(__VA_ARGS__),                                                \
                   .count = sizeof SQL_ARRAY(__VA_ARGS__) / sizeof(struct sql_value))})
