/* Bytes, as people saved them, made into numbered lines of UTF-8. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* UTF-8 without its byte order mark. Any other byte becomes U+FFFD, and sets *replaced. */
char *lines_decode(const GString *bytes, bool *replaced);

/* Cuts the text, in place, at LF, CRLF and CR. The lines point into it, and NULL follows them. */
GPtrArray *lines_split(char *text);

/* All that is left to read, or NULL with errno set: EFBIG if there is more than `limit`. */
GString *lines_read(int fd, size_t limit);
