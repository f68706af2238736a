/* A comparison on a command line: its tolerance, and its exit status. */
#pragma once

#include "analysis/compare/comparison.h"

/* The values of --rtol and --atol, either of which may be NULL. */
bool tolerance_parse(const char *rtol, const char *atol, struct tolerance *tolerance,
                     GError **error);
/* The values of --a-only and --b-only, either of which may be NULL. Clear the filters even if it
 * fails. */
bool parts_parse(const char *const texts[RUNS], struct filter *const filters[RUNS],
                 struct comparison_options *options, GError **error);
/* An error rounded up to two digits, so that it passes as a tolerance. */
double tolerance_passing(double error);

int verdict_exit_status(enum verdict verdict);

/* For a comparison's options. */
void progress_of_comparison(double share);
