/*
 * The scopes of ops that ended during a collection. Their threads sleep, with their frames as they
 * were, until the collection is over and the recorder has read those scopes.
 */
#pragma once

#include "user/process/tracee.h"

struct late_scopes;

struct late_scopes *late_scopes_new(const struct probes *probes);
/* Lets all threads go on. */
void late_scopes_free(struct late_scopes *late);

void late_scopes_add(struct late_scopes *late, struct tracee *tracee,
                     const struct scope_request *request);
bool late_scopes_are_waiting(const struct late_scopes *late);
/* Reads those that can be read now. Call it often. */
void late_scopes_serve(struct late_scopes *late);
