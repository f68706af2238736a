/*
 * Behind a cause, errors are so large that a wrong array would fit within them. So an input must
 * also be taken from the same result in both runs, and from the same place in it.
 */
#pragma once

#include "analysis/judge/judge_internal.h"

/* False only where the data flow shows that it is not. The inputs have one shape, and contents. */
bool provenance_agrees(const struct finding *inputs);
