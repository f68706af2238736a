/* An array as the agent's files spell it: nested lists, or a string, and no type. */
#pragma once

#include "reports/analyzer/tokens.h"
#include "store/model/op.h"

struct spelled {
    bool is_null;
    struct layout layout; /* with no dtype */
    GByteArray *texts;    /* each element's size, as a size_t, its text, and a NUL */
    bool has_numbers, has_quoted_numbers, has_fractions, has_flags, has_strings;
};

/* Reads the value that starts with this token. */
struct spelled *spelled_read(struct tokens *tokens, struct token first);
/*
 * Once its type is known, or known to be unknown: reads the lists that a string may hold, and
 * refuses numbers among strings.
 */
void spelled_settle(struct spelled **array, struct tokens *tokens, const struct dtype *recorded);
void spelled_free(struct spelled *array);
typedef struct spelled Spelled;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spelled, spelled_free)

/*
 * A type that holds every digit of the text, and allows for the rounding of the one that the array
 * was `recorded` with. That is NULL if it is not known.
 */
const struct dtype *spelled_dtype(const struct spelled *array, const struct dtype *recorded);
/* Returns the memory behind *elements, for the caller to free. */
void *spelled_elements(const struct spelled *array, const struct dtype *dtype,
                       struct elements *elements);
