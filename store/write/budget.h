/*
 * Which values a budget keeps. Private to store/.
 *
 * Those of the start are kept for good, and so are those that were last used when a trouble first
 * came. Of the rest, the block that was used longest ago makes way for a new one.
 */
#pragma once

#include "store/model/op.h"
#include "store/write/spool.h"

struct budget;

struct budget *budget_new(struct database *database, struct spool *spool, int64_t bytes,
                          enum keep keep);
void budget_free(struct budget *budget);

/* Whether values of this size would be kept, for a while at least. */
bool budget_takes(const struct budget *budget, int64_t bytes);
/* For each new content, in order of id. Returns the place of its values, or 0. */
int64_t budget_add(struct budget *budget, int64_t content, const uint8_t *data, int64_t bytes);
/* An op needs a content's values, if they are still there. `op` may be NO_OP. */
bool budget_use(struct budget *budget, int64_t content, int64_t op);
/* Keeps the latest values for good, if this is the first trouble of its kind. */
void budget_note_trouble(struct budget *budget, enum kept_reason reason, int64_t op);
bool budget_has_had(const struct budget *budget, enum kept_reason reason);

/* Of the values that it keeps now. */
int64_t budget_kept_bytes(const struct budget *budget);
bool budget_is_spent(const struct budget *budget);
/* Before a commit: brings the table `kept` up to date. */
void budget_flush(struct budget *budget);
