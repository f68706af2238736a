/* Reading the numbers of a pass that has ended. Private to this folder. */
#pragma once

#include "analysis/training/open_pass.h"

/* *is_matrix is left alone unless the layer is a SameDiff variable. */
struct layer_pass measure_layer(struct log_reader *reader, const struct visit *visit,
                                bool *is_matrix);
/* `layers` are those of its visits. *parameters is an address that only this model has, or 0. */
struct model_pass measure_pass(struct log_reader *reader, const struct open_pass *pass,
                               const struct layer_pass *layers, uint64_t *parameters);
