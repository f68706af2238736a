/* Finding, among many ops, those with the name, shapes and values of one of the other run. */
#pragma once

#include "analysis/load/loaded_op.h"

#define NOT_FOUND G_MAXUINT

struct value_index;

/* The list must outlast it. */
struct value_index *value_index_new(const struct op *const *ops, guint count);
void value_index_free(struct value_index *index);

/*
 * The first place in the list with an op that is at most `limit` apart, which may be up to
 * SURELY_NEAR; or NOT_FOUND. Sets *is_only, if given, to whether there is no other.
 */
guint value_index_find(struct value_index *index, const struct op *op, double limit, bool *is_only);
void value_index_remove(struct value_index *index, guint place);
