/* A fuzz target is a file here that defines these two. It runs in a folder of its own. */
#pragma once

#include "base/cursor.h"

#include <glib.h>

/* Calls fuzz_seed() with a few sound inputs. */
void fuzz_start(void);
void fuzz_one(struct cursor *input);

void fuzz_seed(const void *data, size_t size);
#define FUZZ_SEED_TEXT(text) fuzz_seed(text, sizeof(text) - 1)
