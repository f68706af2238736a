/* A crash or a hang in words, for the recorder and the shell alike. */
#pragma once

#include "store/read/reader.h"

/* Where the latest look at an op's threads starts among its snapshots. It runs to their end. */
guint incident_latest(const GPtrArray *snapshots);

/* "had run for 5.02 s, and was not seen to end", and the function that it was in. */
char *incident_hang_text(const struct op *op, const GPtrArray *snapshots);
/* ", in f() (libnd4jcpu.so)": its innermost frame that is not the C library's; or "". */
char *incident_place_text(const struct snapshot *snapshot);

/* The latest native stacks, as lines. Threads with the same stack are shown once. */
GStrv incident_stacks(const GPtrArray *snapshots, bool whole_names);
/* Those, after the op's arguments and inputs and before its Java stack. It must have snapshots. */
GStrv incident_details(struct log_reader *reader, const struct op *op);
