/* The tests of a comparison, in words. */
#pragma once

#include "reports/compare/lines.h"

/* "app.NetTest.trains", and for its second run "app.NetTest.trains (run 2)". */
char *test_result_name(const struct test_result *test);
/* Why a test has its verdict, in a sentence. */
char *test_result_sentence(const struct comparison *comparison, const struct test_result *test);
/* The first of its causes that is not accepted, or NULL. */
const struct cause *test_result_cause(const struct test_result *test);

/* How many tests have each verdict, and then those that do not simply agree. */
void test_lines_add(GArray *lines, const struct comparison *comparison);
