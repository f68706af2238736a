/* A self-contained page, which its script draws from one JSON object. */
#pragma once

#include "reports/common/json.h"

/* A longer list of ops is thinned out to between half this many rows and all of them. */
enum { PAGE_ROWS = 120000 };

/* Only the scripts in this folder rely on the form of the data, which this finishes. */
void page_write(FILE *stream, const char *body, const char *script, struct json *data);

/* To three digits, which is all that a page shows. */
void page_add_number(struct json *out, const char *name, double number);
