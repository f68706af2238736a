/*
 * Values that reach an op from Java, and differ. They inherit only from a result that could have
 * been their source: one that has those very elements, or one that Java could have worked them out
 * from, within its noise.
 */
#pragma once

#include "analysis/judge/judge_internal.h"

struct java_values *java_values_new(struct judge *judge);
void java_values_free(struct java_values *java);
void java_values_keep_ops(const struct java_values *java);

/* Measured arrays that differ, and that Java can read. Only the latest few hundred are kept. */
void java_values_offer(struct java_values *java, const struct finding *results, cause_set causes);

enum java_source {
    JAVA_OWN,       /* no result accounts for it */
    JAVA_INHERITED, /* *causes has been added to */
    JAVA_UNSHOWN,   /* noise may account for it, but summaries cannot show that */
};

enum java_source java_values_explain(struct java_values *java, const struct finding *finding,
                                     cause_set *causes);
/* For an argument of an op. True if it is inherited. */
bool java_values_explain_number(struct java_values *java, const struct op *op, double a, double b,
                                cause_set *causes);
