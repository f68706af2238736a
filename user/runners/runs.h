/* Tells one JVM's runs of test methods apart, and numbers each method's. */
#pragma once

#include "user/catalog.h"
#include "user/runners/frameworks.h"

/* Where a run's object was seen. */
struct sighting {
    uint64_t object;
    uint32_t collections;
    uint32_t pooled_thread; /* its number if tests run in parallel, and else 0 */
};

struct runs;

struct runs *runs_new(struct catalog *catalog);
void runs_free(struct runs *runs);

/* The catalog's number for a test that has a name. */
uint32_t runs_number(struct runs *runs, const struct found_test *found, struct sighting sighting,
                     bool *is_new);
