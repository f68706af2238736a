/* Samples the resident sizes of the processes whose memory is followed. */
#pragma once

#include "store/write/writer.h"

struct resident;

struct resident *resident_new(struct log_writer *writer);
void resident_free(struct resident *resident);

/* Call it often: it does nothing until a sample is due. The list of processes may only grow. */
void resident_sample(struct resident *resident, const GPtrArray *processes, int64_t now_ns);
/* Stores the last sample of each. */
void resident_finish(struct resident *resident);
