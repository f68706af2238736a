/* A comparison in words, for the terminal and for the page alike. */
#pragma once

#include "analysis/compare/comparison.h"
#include "reports/compare/lines.h"

struct section {
    const char *heading;
    const struct finding *finding; /* NULL in a section that is about none */
    GArray *lines;                 /* of struct line */
};

/* Of struct section: the causes and other findings, each once, then other ops, gaps and the runs.
 * None is empty. */
GArray *wording_sections(const struct comparison *comparison);

/* A section's lines as indented rows of text, with "A: " and "B: " where the runs differ. */
GStrv wording_rows(const struct section *section);

/* Why an entry of an accept file did not accept what it names, or NULL. */
char *wording_entry_trouble(const struct accept_entry *entry);

/* The options of oplog-bpf that would keep the values of the suspect ops, or NULL if they were. */
char *wording_capture(const struct comparison *comparison, int run);
