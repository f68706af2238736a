#pragma once

#include "reports/common/json.h"

/* To three digits, which is all that the page shows. */
void html_add_number(struct json *out, const char *name, double number);
