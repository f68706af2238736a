/*
 * Takes an array out of the ring, as a header and any number of chunks, and gives it to its op: as
 * an argument, or as an input or output whose content the log then has.
 */
#pragma once

#include "base/cursor.h"
#include "bpf/events.h"
#include "store/write/writer.h"

/* The array that one thread is sending. It starts as all zeros. */
struct arrival {
    struct op *op; /* NULL between arrays */
    struct array_event header;
    uint8_t *copied;
    uint64_t copied_bytes, capacity;
};

void arrival_clear(struct arrival *arrival);

struct receiver;

struct receiver *receiver_new(struct log_writer *writer);
void receiver_free(struct receiver *receiver);

/* These take an EVENT_ARRAY and an EVENT_DATA. */
void receiver_take_header(struct receiver *receiver, struct arrival *arrival, struct op *op,
                          struct cursor *event);
void receiver_take_data(struct receiver *receiver, struct arrival *arrival, struct cursor *event);
/* An array that is not yet whole is lost. Call it before its op is freed. */
void receiver_abandon(struct receiver *receiver, struct arrival *arrival);
