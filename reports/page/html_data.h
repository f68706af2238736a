/* The one JSON object that the page is drawn from. Only the scripts in page/ rely on its form. */
#pragma once

#include "analysis/compare/comparison.h"

char *html_data(const struct comparison *comparison);
