/* Whether the source text of a finding's frames was edited between the runs. */
#pragma once

#include "analysis/compare/comparison.h"

/* stack_site() or stack_caller(). */
typedef const struct frame *frame_chooser(const struct stack *stack);

/*
 * False for a line that only moved or was indented anew, for two lines that both versions of a file
 * have, for lines of two files, and where the logs hold too little source to tell.
 */
bool source_differs(const struct comparison *comparison, const struct finding *finding,
                    frame_chooser *choose);
