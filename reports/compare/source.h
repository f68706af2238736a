/* The source text of a finding's frames, and whether it was edited between the runs. */
#pragma once

#include "analysis/compare.h"

/* A line of a frame's file without its indentation, or NULL if the log lacks it. */
char *source_text(struct log_reader *reader, const struct frame *frame, int64_t line);

/* stack_site() or stack_caller(). */
typedef const struct frame *frame_chooser(const struct stack *stack);

/*
 * False for a line that only moved or was indented anew, for two lines that both versions of a file
 * have, for lines of two files, and where either side has no source.
 */
bool source_differs(const struct comparison *comparison, const struct finding *finding,
                    frame_chooser *choose);
