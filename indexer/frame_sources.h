/* Linking each frame of a log to the file that holds its line. */
#pragma once

#include "store/sources/index.h"

/* Takes one line for the user, as cli_say() does. */
typedef void say_function(const char *format, ...) G_GNUC_PRINTF(1, 2);

/*
 * Says, once a file, what is ambiguous and what may not be the text that ran.
 * Returns how many frames have a file.
 */
int64_t frame_sources_link(struct log_index *index, const GArray *frames, say_function *say);
