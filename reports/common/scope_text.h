/* An op's layer, phase, iteration and test in words. Names are as the log has them. */
#pragma once

#include "store/read/scan.h"

/* "in layer 'middle' (DenseLayer), forward pass of iteration 0", or NULL if nothing is known. */
char *scope_text(const struct op *op);
char *scope_header_text(const struct op_header *op);

/* "layer 'middle' (DenseLayer)" or "variable 'h1'"; NULL if it names neither, or is NULL. */
char *scope_place_text(const struct scope *scope);

/* "app.NetTest.trains", and for its second run "app.NetTest.trains (run 2)". NULL for NULL. */
char *test_text(const struct test *test);
