/* An array as the agent's files spell it: nested lists, or a string, and no type. */
#pragma once

#include "reports/analyzer/tokens.h"
#include "store/model/op.h"

struct json_array {
    bool is_null;
    struct layout layout; /* with no dtype */
    GByteArray *texts;    /* each element's size, as a size_t, its text, and a NUL */
    bool has_numbers, has_quoted_numbers, has_fractions, has_flags, has_strings;
};

/* Reads the value that starts with this token. */
struct json_array *json_array_read(struct tokens *tokens, struct token first);
/*
 * Once its type is known, or known to be unknown: reads the lists that a string may hold, and
 * refuses numbers among strings.
 */
void json_array_settle(struct json_array **array, struct tokens *tokens,
                       const struct dtype *recorded);
void json_array_free(struct json_array *array);
typedef struct json_array JsonArray;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JsonArray, json_array_free)

/*
 * A type that holds every digit of the text, and allows for the rounding of the one that the array
 * was `recorded` with. That is NULL if it is not known.
 */
const struct dtype *json_array_dtype(const struct json_array *array, const struct dtype *recorded);
/* Returns the memory behind *elements, for the caller to free. */
void *json_array_elements(const struct json_array *array, const struct dtype *dtype,
                          struct elements *elements);
