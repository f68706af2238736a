/* Reading what a log knows of off-heap memory. A visitor may use the reader for anything else. */
#pragma once

#include "store/model/allocation.h"
#include "store/read/reader.h"

typedef bool allocation_visitor(const struct allocation *allocation, void *data);

/* In the order in which they were made, until the visitor returns false. */
void log_reader_allocations(struct log_reader *reader, allocation_visitor *visit, void *data);
/* Of struct memory_sample, in order of time. */
GArray *log_reader_memory_samples(struct log_reader *reader, const struct process *process);

/* Of the first op from that id on that has any, its outputs first. False if there is none. */
bool log_reader_next_references(struct log_reader *reader, int64_t first, struct references *found);
/* Of struct stale: all those of the first such op. NULL if there is none. */
GArray *log_reader_next_stale(struct log_reader *reader, int64_t first);

/* NULL, and a failure, if the log lacks it. */
const struct stack *log_reader_stack(struct log_reader *reader, int64_t id);
