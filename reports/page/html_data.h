/* The one JSON object that the page is drawn from. Only the scripts in page/ rely on its form. */
#pragma once

#include "analysis/compare/comparison.h"
#include "reports/common/json.h"

char *html_data(const struct comparison *comparison);

/* "errors", "moved", "runs", "stacks" and "strings": the aligned ops, a column for each field. */
void html_add_steps(struct json *out, const struct comparison *comparison);
/* "heat": the blamed array's difference, or why there is none to draw. */
void html_add_heat(struct json *out, const struct comparison *comparison);

/* To three digits, which is all that the page shows. */
void html_add_number(struct json *out, const char *name, double number);
