/* cmocka, with the headers that it needs first and a few more assertions. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* oplog's own fail() sets an error. */
#undef fail
#include "base/error.h"

#include <string.h>

/* A test that takes no state. */
#define TEST(name) static void name(void **state G_GNUC_UNUSED)

/* Compares a string that the caller would have to free, and frees it. */
#define assert_text(made, expected)                                                                \
    do {                                                                                           \
        g_autofree char *made_text = (made);                                                       \
        assert_string_equal(made_text, expected);                                                  \
    } while (0)

/* The error is set and says `text`. Clears it. */
#define assert_error(error, text)                                                                  \
    do {                                                                                           \
        assert_non_null(error);                                                                    \
        assert_string_equal(strstr((error)->message, text) ? (text) : (error)->message, text);     \
        g_clear_error(&(error));                                                                   \
    } while (0)

/* Bit for bit, so that -0.0 is not 0.0. */
#define assert_same_double(a, b) assert_memory_equal(&(double){a}, &(double){b}, sizeof(double))
