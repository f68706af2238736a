/* The names of a libnd4j's ops, by the keys under which the probes know them. */
#pragma once

#include "nd4j/entries.h"
#include "user/libnd4j/release.h"

struct named_op {
    uint64_t key;
    const char *name; /* interned */
    struct op_rule rule;
};

/* Of struct named_op: the legacy ops, the entries that are ops, and the library's custom ops. */
GArray *op_names_list(const GArray *entries, const struct library *library,
                      const struct release *release);

/* The hash by which Java asks for a custom op. */
uint64_t op_names_hash(const char *name);

/* What to call an op that has no name. Interned. */
const char *op_names_describe(const struct entry_spec *entry, uint64_t key);
