/* The part of describe that is about a single op. */
#pragma once

#include "reports/shell/command.h"

void describe_op(const struct request *request, const struct op *op, bool verbose);
/* A stack with its source. Inside the user's own frame it shows only the site, unless `verbose`. */
void describe_stack(struct log_reader *reader, const struct stack *stack, bool verbose,
                    const char *heading);
