/* Which indexed file holds a frame's line: the one way, for an op's stack and a pasted trace. */
#pragma once

#include "store/sources/index.h"

/* The name of the file that a frame is in. Interned. */
const char *resolve_file_name(const struct frame *frame);

/* Whether one of the classes that a file declares is in the frame's package. */
bool resolve_shares_package(const struct source_file *file, const struct frame *frame);

/*
 * Of struct source_file: those with the frame's file name and package. Of several, only those that
 * the evidence favours, and only one if they agree on the line. So more than one is ambiguous.
 */
GArray *resolve_frame(struct log_index *index, const struct frame *frame);

/* "A or B": the paths of those files. */
char *resolve_list_paths(const GArray *files);
