/* The elements of arrays of two runs. */
#pragma once

#include "analysis/load/loaded_run.h"

struct value_cache;

struct value_cache *value_cache_new(struct loaded_run *const runs[RUNS]);
void value_cache_free(struct value_cache *cache);

/* One array of each run. */
struct values {
    struct elements elements[RUNS];
    size_t length;
    GBytes *held[RUNS];
};

/*
 * False unless both are numbers, as many in one as in the other, and known. A short array's are
 * known from its summary too, as float64.
 */
bool values_load(struct value_cache *cache, const struct array *a, const struct array *b,
                 struct values *values);
/* Only what the logs have kept, in its own type, which may be strings. */
bool values_load_kept(struct value_cache *cache, const struct array *a, const struct array *b,
                      struct values *values);
void values_clear(struct values *values);
typedef struct values Values;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Values, values_clear)

/* One element in both runs. */
struct element {
    double a, b;
    double apart; /* 0 for two NaNs, and infinite for one */
    double size;  /* the larger of the finite ones, or 0 */
};

struct element values_at(const struct values *values, size_t index);
