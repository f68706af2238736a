/* Putting into a log the source files that its stacks name, so that it explains itself anywhere. */
#pragma once

#include "store/writer.h"

/*
 * Searches the folders for files with the name and the package of some frame. Returns how many it
 * stored. What cannot be read is passed over; of two such files, the first found is taken.
 */
int64_t sources_add(struct log_writer *writer, char *const *folders);
