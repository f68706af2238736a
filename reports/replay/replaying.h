/* What --replay gives a comparison: each run's ops, run again on the other's libnd4j. */
#pragma once

#include "analysis/judge/judge.h"

struct verifier *replaying_new(void);
void replaying_free(struct verifier *verifier);
typedef struct verifier Replaying;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replaying, replaying_free)

/* Fails if some op went unverified because a library could not be had. */
bool replaying_check(const struct verifier *verifier, GError **error);
