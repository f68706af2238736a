/* Text and elements as Java source. It is all ASCII, so it compiles alike in every locale. */
#pragma once

#include "store/model/dtype.h"

#include <stdio.h>

/* One `//` line. Any text is safe to pass. */
void java_comment(FILE *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A string literal. `size` is -1 for text that ends at its NUL. Invalid UTF-8 becomes U+FFFD. */
void java_string(FILE *out, const char *text, gssize size);

/* Whether java_literals() keeps every bit of them. */
bool java_has_literals(const struct elements *elements);

/* Strings as one argument each; numbers as one string, which Type.java reads, a row to a line. */
void java_literals(FILE *out, const struct elements *elements, size_t row_length);

/* An expression of type String[], each of whose strings is Base64 that decodes alone. */
void java_base64(FILE *out, const struct elements *elements);
