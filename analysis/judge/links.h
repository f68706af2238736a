/* The data flow of one loaded run. Every input and output of its ops has a number. */
#pragma once

#include "analysis/align/alignment.h"
#include "analysis/compare/finding.h"
#include "analysis/ops/dataflow.h"

struct links;

struct links *links_new(const struct alignment *alignment, int run);
void links_free(struct links *links);

guint links_count(const struct links *links);
guint links_number(const struct links *links, struct slot slot);

/* The sources of an input, the latest first. */
const struct source *links_sources(const struct links *links, struct slot input, guint *count);
struct slot links_slot(const struct links *links, const struct source *source);

/* Whether a later op takes a result on: one with a partner, or one that needs a counterpart. */
bool links_is_carried(const struct links *links, struct slot result);
/* Whether memory still held any of it when the run ended. */
bool links_survives(const struct links *links, struct slot result);
