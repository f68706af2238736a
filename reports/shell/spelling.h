/* What a mistyped word may have meant. */
#pragma once

#include <glib.h>

/* "did you mean 'x'?" if one of the names is near the word, or else a copy of `otherwise`. */
char *spelling_advice(const char *word, const GPtrArray *names, const char *otherwise);
