/* Turning what the probes say and copy of an array into its layout and its elements, in order. */
#pragma once

#include "bpf/events.h"
#include "store/model/op.h"

/* False if the type is unknown or the shape makes no sense. */
bool gather_layout(const struct array_event *header, struct layout *layout);

/*
 * Puts the elements in row-major order, given all the bytes that the header promised. They may stay
 * where they are, or go to memory that *owned then points to. Returns why there are none, if so.
 */
enum missing gather_elements(const struct array_event *header, const struct layout *layout,
                             const uint8_t *copied, struct elements *elements, void **owned);
/* Whether that takes a second copy, in another order. */
bool gather_reorders(const struct array_event *header, const struct layout *layout);
