/*
 * How far apart the results of one op may be, as a whole, for its rounding and for the errors of
 * its inputs. This needs only norms, so it serves summaries, and ops that have no partner.
 */
#pragma once

#include "analysis/compare/causes.h"

/* Errors may be this many times what is typical. */
#define ERROR_MARGIN 8
/* Errors that lie in a few elements can be magnified this much more. */
#define CONCENTRATION 32

/* An input that an op reads. */
struct operand {
    unsigned position, b_position; /* the second only in a pair */
    const struct layout *layout;
    double norm, trimmed_norm;
    double absolute, relative; /* its error */
    double rounding;           /* of an op with no partner: how much of `absolute` is only that */
    cause_set causes;
    bool is_residue; /* nothing but what is left of terms that cancel */
};

/* With no error yet. The input must have a layout; `known` may be NULL. */
struct operand error_bound_operand(const struct op *op, unsigned position,
                                   const struct fingerprint *known);

/* L2 distances. */
struct error_bound {
    double passed_on, rounding; /* typical */
    double likely;              /* what is explained */
    double most;                /* past this, not even flips and bad luck explain it */
};

/* `result` is the fingerprint of the output, or of the larger of two. */
struct error_bound error_bound_of(const struct op *op, const struct layout *output,
                                  const struct fingerprint *result, const GArray *operands,
                                  const struct tolerance *tolerance);

/* How far apart two runs of an op on the same inputs may put an output of that norm. */
double error_bound_on_equal_inputs(struct log_reader *reader, const struct op *op,
                                   const struct layout *output, double norm);

/* The relative size of one rounding in an op. Half types compute in float32, and round once. */
double error_bound_unit(const struct layout *output, const GArray *operands);
/* The largest of an op's "t" or "extra" arguments, or 1: what it may scale an input by. */
double error_bound_scale(const struct op *op);
/* Whether the least change in an input can flip an element of its result. */
bool error_bound_flips(const struct op *op);
/* How far flips can move a result whose inputs have that relative error. */
double error_bound_of_flips(const struct fingerprint *result, int64_t length, double input_error);

/* A relative error in which one wrong element among millions still counts. */
double error_bound_measure(const struct distance *distance);
