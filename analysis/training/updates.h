/* Each layer's share of the update to a network's flat vector, which only the values can tell. */
#pragma once

#include "analysis/training/models.h"

/*
 * Sets the `update` of each layer in one pass, where the log has the values. Returns how many bytes
 * of them it has read.
 */
int64_t model_measure_updates(struct log_reader *reader, struct model *model, guint pass);
