/* What a mistyped word may have meant. */
#pragma once

#include <glib.h>

/* NULL if none of the names is near the word. */
const char *spelling_nearest(const char *word, const GPtrArray *names);
/* "did you mean 'x'?" if one of the names is near the word, or else a copy of `otherwise`. */
char *spelling_advice(const char *word, const GPtrArray *names, const char *otherwise);
