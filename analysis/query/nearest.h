/*
 * The recorded arrays that are nearest to some from elsewhere. One pass over the log's summaries
 * keeps a shortlist for each, and only those on it have their values read.
 */
#pragma once

#include "analysis/query/arrangement.h"
#include "analysis/query/closeness.h"
#include "analysis/query/filter.h"

/* A tolerance that is 0.001, more for types of 16 bits, and 0 between integers. */
#define TOLERANCE_BY_TYPE (-1.0)

struct nearest {
    /* The caller's: a shape, and at least one number, in row-major order. */
    const struct layout *layout;
    const struct elements *elements;

    int64_t op;                     /* the first that has the array, or NO_OP if none is as long */
    struct array array;             /* its layout is the reader's */
    struct arrangement arrangement; /* of the given array, to make it the recorded one */
    struct closeness closeness;
    double tolerance;
    bool matches;
    int64_t unseen; /* operands of that length that have no summary, and so were not compared */
};

/* Fills in each. Returns whether any operand of the ops that pass has a summary. */
bool nearest_find(struct log_reader *reader, const struct filter *filter, double tolerance,
                  struct nearest *wanted, size_t count);
