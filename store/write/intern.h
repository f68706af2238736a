/*
 * Gives each distinct key a row id, counting from 1, in bounded memory. Private to store/.
 *
 * A key that goes unused while 65,536 others come and go is forgotten, and gets a
 * new id if it returns. That costs a second copy of its row, and nothing else.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct interned;

struct interned *intern_new(void);
void intern_free(struct interned *interned);

/* Sets *id. True if the key is new, so that its row has yet to be written. */
bool intern_add(struct interned *interned, const void *key, size_t size, int64_t *id);
/* Gives a key that has just been added a new id, and returns that. */
int64_t intern_renew(struct interned *interned, const void *key, size_t size);
