/*
 * The ops that have an array of a type and shape. That takes a pass over all arrays, which in a
 * long log runs on a thread of its own while the ops found so far are used.
 */
#pragma once

#include "analysis/query/filter.h"

struct sieve;

struct sieve *sieve_new(const struct filter *filter, struct log_reader *reader);
void sieve_free(struct sieve *sieve);
typedef struct sieve Sieve;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sieve, sieve_free)

/* The next ids, as int64_t and in order, for the caller to free. Perhaps none; NULL at the end. */
GArray *sieve_next(struct sieve *sieve);
