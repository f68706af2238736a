/* The fewest digits that read back as the same number. C's library cannot print them; C++'s can. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum precision { PRECISION_HALF, PRECISION_SINGLE, PRECISION_DOUBLE };

/* Enough for any number in scientific notation, and for a plain one from 1e-4 to 1e15. */
enum { SHORTEST_BYTES = 32 };

/* Each takes a finite number, ends the text with a NUL, and returns its length. */

/* As in "1.5e+03". */
size_t shortest_scientific(char text[SHORTEST_BYTES], double number, enum precision precision);
/* As in "1500". A half gets the digits of a single. */
size_t shortest_plain(char text[SHORTEST_BYTES], double number, enum precision precision);

#ifdef __cplusplus
}
#endif
