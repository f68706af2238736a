/* An op as a comparison holds it: in one block, with what is worked out about it. */
#pragma once

#include "analysis/ops/dataflow.h"
#include "analysis/ops/semantics.h"

enum { A, B, RUNS };

/* One of an op's arrays. */
struct operand_ref {
    const struct op *op;
    enum side side;
    unsigned position;
};

static inline const struct array *ref_array(struct operand_ref ref)
{
    return &ref.op->arrays[ref.side][ref.position];
}

/* Two ops that are partners, or one that has none. */
struct step {
    const struct op *ops[RUNS];
    float error;           /* the largest relative error of its outputs; negative if not known */
    unsigned stretch : 30; /* of an op with no partner: the number of its stretch, from 1 */
    unsigned moved : 1;    /* the partners ran at different points */
};

/* A set of causes, a bit for each in order of finding. The last bit stands for all later ones. */
typedef uint64_t cause_set;

/* What is known of how one array differs from its like in the other run. All 0 if it does not. */
struct taint {
    cause_set causes;
    /* Of a result that no pair has measured yet: the last op with no partner to compute it. */
    const struct op *maker;
    float absolute; /* its L2 error: measured, or with a maker, expected */
    float rounding; /* how much of that expected error is the makers' own */
    float epsilon;  /* of the coarsest type that its makers computed in */
    bool differs : 1, is_estimated : 1, is_residue : 1;
    bool is_one_step : 1; /* its maker alone turned what pairs had into it */
    bool may_flip : 1;    /* in one of the ops with no partner that it comes from */
};

/* Where some of an input came from. */
struct link {
    struct operand_ref source;
    enum relation relation;
};

struct loaded_array {
    struct fingerprint fingerprint;
    struct taint taint;
    uint32_t first_link, links; /* among its op's */
    bool is_ignored : 1;        /* by its op, or perhaps so: it says nothing of what the op did */
    bool is_carried : 1;        /* to a later op, where it is judged */
    bool is_matched : 1;        /* it has been taken as the counterpart of a result */
    bool survives : 1;          /* in memory, to the end of what is loaded */
};

enum { FEW_LINKS = 2 };

struct loaded_op {
    struct op op;
    uint32_t key;  /* a hash of its name, and of its inputs' types and shapes but for sizes of 1 */
    uint32_t path; /* a hash of its name and of the methods that called it, without their lines */
    /* In the current alignment; or once it has been judged, `last_step`, which is in no stretch. */
    struct step *step;
    struct step last_step;
    struct link *links, few_links[FEW_LINKS]; /* the first may point at the second */
    guint link_count;
    bool is_telling : 1;  /* it has a result that is not all zeros, which are alike anywhere */
    bool is_followed : 1; /* by the data flow */
    bool is_judged : 1, is_kept : 1;
    struct loaded_array arrays[]; /* inputs, and then outputs */
};

/* A copy. Its fingerprints are for the caller to fill in. */
struct loaded_op *loaded_op_new(const struct op *op);
/* Once its arrays have their fingerprints. */
void loaded_op_finish(struct loaded_op *made);
/* Replaces its links by room for so many. */
void loaded_op_reset_links(struct loaded_op *op, guint count);
void loaded_op_free(struct loaded_op *op);
/* Saves a judged op from the next sweep, with its partner and the makers of its arrays. It may be
 * NULL. */
void loaded_op_keep(const struct op *op);

/* Every op that a comparison hands around is part of one. */
static inline struct loaded_op *loaded(const struct op *op)
{
    return (struct loaded_op *)op;
}

static inline struct loaded_array *loaded_array(struct operand_ref ref)
{
    return &loaded(ref.op)->arrays[ref.position + (ref.side == OUTPUTS) * ref.op->counts[INPUTS]];
}

static inline struct taint *taint_of(struct operand_ref ref)
{
    return &loaded_array(ref)->taint;
}

/* The latest first. An op that has been judged has none any more. */
static inline const struct link *links_of(struct operand_ref input, guint *count)
{
    const struct link *all = loaded(input.op)->links;
    *count = all ? loaded_array(input)->links : 0;
    return *count ? all + loaded_array(input)->first_link : NULL;
}
