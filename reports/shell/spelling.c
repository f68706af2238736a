#include "reports/shell/spelling.h"

#include <stdbool.h>
#include <string.h>

enum { LONGEST = 64, LETTERS_A_SLIP = 3 };

/* How many letters must be added, dropped, changed or swapped with their neighbours. */
static size_t slips_between(const char *a, const char *b)
{
    size_t rows = strnlen(a, LONGEST), columns = strnlen(b, LONGEST);
    size_t slips[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t *best = &slips[i][j];
            *best = i + j;
            if (!i || !j)
                continue;
            bool differ = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            *best = MIN(MIN(slips[i - 1][j], slips[i][j - 1]) + 1, slips[i - 1][j - 1] + differ);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                *best = MIN(*best, slips[i - 2][j - 2] + 1);
        }
    }
    return slips[rows][columns];
}

const char *spelling_nearest(const char *word, const GPtrArray *names)
{
    const char *nearest = NULL;
    size_t letters = strnlen(word + strspn(word, "-"), LONGEST),
           fewest = MAX(letters / LETTERS_A_SLIP, 1) + 1;
    for (guint i = 0; i < names->len && letters; i++) {
        const char *name = names->pdata[i];
        size_t slips = slips_between(word, name);
        if (letters > 1 && g_str_has_prefix(name, word))
            slips = 0;
        if (slips < fewest) {
            fewest = slips;
            nearest = name;
        }
    }
    return nearest;
}

char *spelling_advice(const char *word, const GPtrArray *names, const char *otherwise)
{
    const char *nearest = spelling_nearest(word, names);
    return nearest ? g_strdup_printf("did you mean '%s'?", nearest) : g_strdup(otherwise);
}
