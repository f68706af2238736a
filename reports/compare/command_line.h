/* A comparison on a command line: its tolerance, and its exit status. */
#pragma once

#include "analysis/compare/comparison.h"

/* The values of --rtol and --atol, either of which may be NULL. */
bool tolerance_parse(const char *rtol, const char *atol, struct tolerance *tolerance,
                     GError **error);
/* An error rounded up to two digits, so that it passes as a tolerance. */
double tolerance_passing(double error);

int verdict_exit_status(enum verdict verdict);
