/* The causes of a comparison. Occurrences with the same op, kind and call path are one. */
#pragma once

#include "analysis/compare/finding.h"

/* Something that a cause blames. A cause is accepted only if each of these is. */
struct culprit {
    const struct op *op;  /* NULL for an exit status */
    const char *argument; /* interned: "iteration", "input 1"; or NULL */
};

struct cause {
    struct finding finding; /* of its first occurrence */
    int64_t step;           /* the index of that */
    int64_t count;
    double error; /* the largest of any occurrence, relative; infinite where none was measured */
    GArray *culprits;
    cause_set bit;
    cause_set ancestors; /* of a failure or an exit: what its data descends from */
    bool is_accepted;
    bool is_in_part; /* it has occurred in the current one */
};

struct causes;

struct causes *causes_new(void);
/* Frees the set, and returns its struct cause in the order of a report. */
GPtrArray *causes_finish(struct causes *causes, cause_set used);

/* The cause of which a finding is an occurrence, or NULL. `argument` is interned, or NULL. */
struct cause *causes_find(struct causes *causes, const struct finding *finding,
                          const char *argument);
/* Counts an occurrence. */
struct cause *causes_add(struct causes *causes, const struct finding *finding, const char *argument,
                         int64_t step);
void causes_blame(struct causes *causes, struct cause *cause, struct culprit culprit, double error);

/* The struct cause that have occurred since the last call, and those of a set. The caller frees the
 * list. */
GPtrArray *causes_end_part(struct causes *causes, cause_set inherited);
/* Saves their ops from the next sweep. */
void causes_keep_ops(const struct causes *causes);

/* A hash of an op's name, of the methods that called it, and of the user's lines among those.
 * Where a test only calls the code that runs the op, the test is left out. */
uint64_t causes_call_path(struct causes *causes, const struct op *op);
