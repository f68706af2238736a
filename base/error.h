/*
 * Errors are GError values. A message names the cause and, where there is one, the remedy; callers
 * add context on the way up with g_prefix_error(), and main() prints the result once.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Both set *error and return false, so that a check reads `return fail(error, ...)`. */
#define fail(...) (error_set(__VA_ARGS__), false)
#define fail_errno(...) (error_set_errno(__VA_ARGS__), false)

void error_set(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Appends errno's text, and keeps errno as the error's code. */
void error_set_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
