/* What the page of one run plots. */
#pragma once

#include "reports/common/json.h"
#include "store/read/reader.h"

/* "models": the loss, and each layer's activations, gradients and updates, pass by pass. */
void page_add_models(struct json *out, struct log_reader *reader);
/* "memory": for each process that has allocations, its live bytes over time and by line. */
void page_add_memory(struct json *out, struct log_reader *reader);
