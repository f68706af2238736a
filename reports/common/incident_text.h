/* A crash or a hang in words, for the recorder and the shell alike. */
#pragma once

#include "store/read/scan.h"

/* "op 17, add, at app.Demo.main(Demo.java:12)", with its scope and test if it has them. */
char *op_header_text(const struct op_header *op);

/* "had run for 5.02 s, and was not seen to end", and the function that it was in. */
char *incident_hang_text(const struct op *op, const GPtrArray *snapshots);
/* ", in f()", of its snapshot_function(); or "". */
char *incident_function_text(const struct snapshot *snapshot);

/* The latest native stacks, as lines. Threads with the same stack are shown once. */
GStrv incident_stacks(const GPtrArray *snapshots, bool whole_names);
/* Those, after the op's arguments and inputs and before its Java stack. It must have snapshots. */
GStrv incident_details(struct log_reader *reader, const struct op *op);
