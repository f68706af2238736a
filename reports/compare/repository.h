/* Where a frame's file lies in the repository that a comparison is run in. */
#pragma once

#include "store/read/reader.h"

/*
 * The path from the top of the Git work tree around the current folder, or else from that folder.
 * If no one file there is the frame's, the path within its package, as "app/Main.java".
 */
char *repository_path(struct log_reader *reader, const struct frame *frame);
