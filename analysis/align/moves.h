/* Pairing work that has moved: to another point of its thread, to another thread, or to another
 * JVM. */
#pragma once

#include "analysis/align/threads.h"

/*
 * Pairs ops that have no partner in their own stream, by their values and then by their neighbours.
 * The pair takes the place of A's step. B's step stays, as a copy that moves_is_echo() knows.
 */
void moves_pair(struct streams *streams);

static inline bool moves_is_echo(const struct step *step)
{
    return step->moved && step->stretch;
}
