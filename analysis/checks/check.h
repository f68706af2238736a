/* What the checks share. Private to this folder. */
#pragma once

#include "analysis/checks/warning.h"
#include "store/read/scan.h"

struct check {
    struct log_reader *reader;
    struct warnings warnings;
    GHashTable *reported; /* 1 + the index in warnings.found, by a text that names the trouble */
    int64_t deadline_us;  /* on the monotonic clock */
    unsigned calls;
};

/* For a visitor to ask each time. */
bool check_has_time(struct check *check);

/*
 * Counts the op as a repeat, if one of its name and stack has been reported with the same
 * `key`: any text that tells one check's findings from the others'.
 */
bool check_is_repeat(struct check *check, const struct op *op, const char *key);
/* Adds the first warning for such an op and key. */
void check_report(struct check *check, const struct op *op, const char *key,
                  struct warning warning);
/* Adds the first warning with a key of its own, and counts the later ones as its repeats. */
void check_report_once(struct check *check, const char *key, struct warning warning);
/* The same for a layer, whose training and inference get one warning between them. */
void check_report_layer(struct check *check, const struct model *model, guint layer,
                        struct warning warning);
/* A text that is the same for ops of one name, stack and key. */
char *check_key_of(const struct op *op, const char *key);
/* Adds one that has no repeats. */
void check_add(struct check *check, struct warning warning);

/* ## The checks. Those with two functions are shown every array, in the order of the ops. */

void check_endings(struct check *check);
void check_indexes(struct check *check);
void check_stale(struct check *check);
void check_leaks(struct check *check);

bool view_is_past_buffer(const struct array *array);
void check_views(struct check *check, const struct op *op);

struct nonfinite;
struct nonfinite *nonfinite_new(struct check *check);
void nonfinite_free(struct nonfinite *nonfinite);
bool nonfinite_is_in(struct nonfinite *nonfinite, const struct array *array);
void check_nonfinite(struct nonfinite *nonfinite, const struct op *op);
/* For an array that has none, of an op that has not been checked. */
void nonfinite_pass_over(struct nonfinite *nonfinite, const struct array *array);

/* ## Those that are shown every op, or every model */

struct constants;
struct constants *constants_new(struct check *check);
void check_constant(struct constants *constants, const struct op_header *header);
/* Reports, and frees them. */
void constants_finish(struct constants *constants);

struct leftovers;
struct leftovers *leftovers_new(struct check *check);
void check_leftovers(struct leftovers *leftovers, const struct op_header *header);
void leftovers_finish(struct leftovers *leftovers);

struct races;
struct races *races_new(struct check *check);
void check_races(struct races *races, const struct op_header *op);
void races_free(struct races *races);

void check_divergence(struct check *check, const struct model *model);
void check_vanishing(struct check *check, const struct model *model);
void check_dead(struct check *check, const struct model *model);
void check_saturation(struct check *check, const GPtrArray *models, const struct model *model);
void check_labels(struct check *check, const struct model *model);
