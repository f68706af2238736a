/* Warnings about a model's training in words, each with its evidence and the usual remedy. */
#pragma once

#include "analysis/checks/warning.h"
#include "store/read/reader.h"

/* NULL if the warning is of another kind. */
char *health_message(struct log_reader *reader, const struct op *op, const struct warning *warning);
