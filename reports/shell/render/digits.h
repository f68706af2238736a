/* Elements spelled as NumPy spells them: all to one width, with their points in line. */
#pragma once

#include "store/model/dtype.h"

struct digits {
    const struct elements *elements;
    bool scientific;
    int left, right; /* the widths before and after the point */
    int decimals, exponent_digits;
};

/* `shown` holds the size_t indexes of the elements that will be spelled. */
struct digits digits_choose(const struct elements *elements, const GArray *shown);
char *digits_spell(const struct digits *digits, size_t index);
/* On its own, as a scalar is printed. */
char *digits_spell_alone(const struct elements *elements, size_t index);
