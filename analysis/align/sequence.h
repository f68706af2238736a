/*
 * Aligning two threads. The aim is the pairing in order with the highest total similarity_score().
 * Ops that plainly agree are paired as they come. Where they part, that pairing is worked out for
 * ever larger blocks, until one shows where they go on together; anchors cross longer stretches.
 * So the time grows only with the threads' length.
 */
#pragma once

#include "analysis/align/step.h"

/* Appends a step for every op. */
void sequence_align(const struct span *threads, GArray *steps);
