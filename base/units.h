/* Sizes and times as users type and read them. */
#pragma once

#include "base/error.h"

#include <stdint.h>

#define NS_PER_MS 1000000LL
#define NS_PER_S 1000000000LL

/* "500M", "1.5G", "4096". K, M, G and T are powers of 1024, with or without "B" or "iB". */
bool units_parse_size(const char *text, int64_t *bytes, GError **error);
/* "30s", "250ms", "20us", "5m", "2h". A bare number is seconds. */
bool units_parse_time(const char *text, int64_t *ns, GError **error);

char *units_format_size(int64_t bytes);
char *units_format_time(int64_t ns);
