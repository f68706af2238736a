/*
 * Where the values of an op's input came from. Every part of oplog that follows data asks here.
 *
 * An input holds what earlier ops wrote to its memory, unless that was freed and handed out again,
 * or Java has changed it. Java also copies with no op, as in detach(): such an input is known by
 * having the very elements of an earlier array, in any order.
 */
#pragma once

#include "analysis/ops/fingerprint.h"
#include "analysis/ops/overlap.h"

enum relation {
    RELATION_SAME,    /* the input has all its elements, and no others */
    RELATION_PART,    /* they share some */
    RELATION_COPY,    /* as SAME, in other memory */
    RELATION_CHANGED, /* it was in the input's memory, but no longer is, or not all of it */
};

/* An op's output; or an input that no op wrote, as an op was first given it. */
struct source {
    int64_t op;
    const struct op *owner; /* the same, for a caller that keeps it */
    unsigned position;
    enum side side : 8;
    enum relation relation : 8;
};

/* An array at one moment. */
struct sighting {
    struct source source;
    struct array array;
    struct range range;
    bool has_fingerprint;
    struct fingerprint fingerprint;
};

/* `fingerprint` may be NULL. */
struct sighting sighting_of(const struct op *op, enum side side, unsigned position,
                            const struct fingerprint *fingerprint);

/* ---- The rules, for one input, whatever finds the earlier writes ---- */

struct source_search {
    struct sighting input;
    GArray *later; /* of struct array: the writes that it has taken */
    bool is_done;  /* no older write can matter */
    bool is_sure;  /* its memory accounts for it, so it is no copy */
};

/* Offer the writes of its process, the latest first. True if this is a source, and how. */
bool source_search_offer(struct source_search *search, const struct sighting *write,
                         enum relation *relation);
void source_search_clear(struct source_search *search);

/* Whether a copy can be known by these elements. */
bool dataflow_can_follow(const struct sighting *array);

/* ---- A forward pass over one log ---- */

struct dataflow;

/* May fill in and return `storage`. NULL if the array has no content. */
typedef const struct fingerprint *fingerprinter(void *context, const struct array *array,
                                                struct fingerprint *storage);

struct dataflow *dataflow_new(fingerprinter *fingerprint, void *context);
/* One that takes the fingerprints from a log. */
struct dataflow *dataflow_for_reader(struct log_reader *reader);
void dataflow_free(struct dataflow *flow);
typedef struct dataflow Dataflow;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dataflow, dataflow_free)

/* For each op in turn, call this for the inputs of interest. It appends, the latest first. */
void dataflow_read(struct dataflow *flow, const struct op *op, unsigned position, GArray *sources);
/* And then this. */
void dataflow_write(struct dataflow *flow, const struct op *op);
/* Returns whether to go on remembering it. */
typedef bool source_filter(const struct source *source, void *data);
/* Asks about those that memory still holds, in whole or in part. */
void dataflow_filter_memory(struct dataflow *flow, source_filter *keeps, void *data);
/* Asks about those that a copy could be known by. */
void dataflow_filter_copies(struct dataflow *flow, source_filter *keeps, void *data);
/* For a pass that skips ops: what an array's memory holds, in any process, is of no more interest.
 */
void dataflow_forget(struct dataflow *flow, const struct array *array);
