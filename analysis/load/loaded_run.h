/*
 * One run of a comparison, of which only a window is in memory. An op is pending until it has been
 * judged, and is then freed as soon as nothing refers to it.
 */
#pragma once

#include "analysis/load/loader.h"
#include "store/read/scan.h"

struct loaded_run {
    struct log_reader *reader; /* the loader's, between loaded_run_start() and loaded_run_stop() */
    struct log_reader *values; /* for reading arrays meanwhile */
    const char *name;          /* as the user knows it */
    bool is_imported;          /* it has no times, and its ids need not be consecutive */
    int64_t last_id;

    GPtrArray *pending;  /* of struct loaded_op, in the order of their loading */
    bool part_has_ended; /* no more will be pending until loaded_run_next_part() */
    GPtrArray *judged;

    /* Of all that has been loaded. */
    int64_t ops;
    GArray *lost;              /* of struct id_range, in the current part */
    int64_t first_lost;        /* in any, or NO_OP */
    GArray *troubled;          /* of struct op_header: the ops that crashed or did not return */
    bool has_crashed;          /* in the current part */
    int64_t results_since_nan; /* of floats; negative if there has been none */
    struct between_finder *between;

    struct loader *loader;
};

struct loaded_run *loaded_run_open(const char *path, GError **error);
void loaded_run_free(struct loaded_run *run);
bool loaded_run_check(const struct loaded_run *run, GError **error);

/* `parts` and `ahead` are as for loader_new(). */
void loaded_run_start(struct loaded_run *run, const GPtrArray *parts, guint ahead);
void loaded_run_stop(struct loaded_run *run);
void loaded_run_next_part(struct loaded_run *run);
/* Loads until that many are pending, or the part has ended. */
void loaded_run_fill(struct loaded_run *run, guint pending);

/* Moves the ops that have been judged out of `pending`. */
void loaded_run_retire(struct loaded_run *run);
/* Frees those of them that are not marked `is_kept`, and clears that mark. */
void loaded_run_sweep(struct loaded_run *run);

bool loaded_run_may_lack_its_end(const struct loaded_run *run);
/* Whether the log lacks an op between two ids. With INT64_MAX, also whether it may lack its end. */
bool loaded_run_lacks(const struct loaded_run *run, int64_t after, int64_t before);
bool loaded_run_ends_in_nan(const struct loaded_run *run);
