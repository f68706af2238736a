/* What `find` prints. */
#pragma once

#include "analysis/query/nearest.h"

struct matches;

/* `found` has a struct nearest for each struct npy_array in `arrays` that has elements. */
struct matches *matches_new(struct log_reader *reader, const GPtrArray *arrays,
                            const GArray *found);
void matches_free(struct matches *matches);
typedef struct matches Matches;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matches, matches_free)

/* Whether each of those has a match. */
bool matches_are_complete(const struct matches *matches);
void matches_print(const struct matches *matches);
void matches_print_json(const struct matches *matches);
