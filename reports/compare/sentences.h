/* A comparison, and each of its causes, in one sentence. */
#pragma once

#include "analysis/compare/comparison.h"

/* What follows the verdict's name. */
char *sentence_of_verdict(const struct comparison *comparison);
/* With no full stop. */
char *sentence_of_cause(const struct comparison *comparison, const struct cause *cause);
/* "add at Demo.java:12". */
void sentence_append_op(GString *text, const struct op *op);
