/* The functions of a library that --trace-calls picks, and the probes that they need. */
#pragma once

#include "user/probes/uprobes.h"
#include "user/process/library.h"

/* Its strings are interned. */
struct match {
    const char *name;
    const char *bare; /* without its return type and parameters */
};

struct matches {
    GArray *functions; /* of struct match */
    GArray *points;    /* of struct probe_point, whose cookies number those from `first_number` */
    GArray *tasks;     /* the same, where libnd4j's pool is given a task and where it runs one */
    unsigned skipped;  /* functions that match, but have no safe place for a probe */
};

/* A function is picked if a glob matches either of its names, and no '!' glob does. */
bool matches_find(struct matches *matches, const struct library *library, char *const *globs,
                  uint32_t first_number, GError **error);
void matches_clear(struct matches *matches);
typedef struct matches Matches;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Matches, matches_clear)

/* "12 functions of libnd4jcpu.so, with 31 probes", and how many were skipped. */
char *matches_text(const struct matches *matches, const struct library *library);
