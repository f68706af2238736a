/* A comparison on a command line: its options, the ways to print it, and its exit status. */
#pragma once

#include "analysis/compare/comparison.h"

#include <stdio.h>

/* The values of --rtol and --atol, either of which may be NULL. */
bool tolerance_parse(const char *rtol, const char *atol, struct tolerance *tolerance,
                     GError **error);
int verdict_exit_status(enum verdict verdict);

void print_as_text(const struct comparison *comparison);
void print_as_json(const struct comparison *comparison);
void write_as_html(FILE *stream, const struct comparison *comparison);
void write_as_junit(FILE *stream, const struct comparison *comparison);
/* The file that it was given with --accept, if any, and entries for the causes that remain. */
void write_as_accept_file(FILE *stream, const struct comparison *comparison);
