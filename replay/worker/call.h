/* One request, as libnd4j takes it. */
#pragma once

#include "replay/request.h"
#include "replay/worker/libnd4j.h"

struct native_array {
    struct shared_array shared;
    uint8_t *data; /* NULL if it is absent or empty */
    int64_t shape_info[2 * LAYOUT_MAX_RANK + 4];
    intptr_t buffer; /* an InteropDataBuffer, once one has been asked for */
};

/* The shapeInfo and the offsets of an array's sub-arrays along some dimensions. */
struct sub_arrays {
    intptr_t shape_info, offsets;
};

struct call {
    struct libnd4j *library;
    const struct op_request *request;
    struct native_array *arrays;
    GPtrArray *sides[SIDES]; /* of those that are inputs, and outputs */
    struct reply reply;
};

struct call call_from_request(struct libnd4j *library, uint8_t *memory);
void call_clear(struct call *call);
typedef struct call Call;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Call, call_clear)

/* These give an absent array where there is no such one. */
struct native_array *call_array(struct call *call, enum side side, unsigned position);
struct native_array *call_argument(struct call *call, const char *name);
/* One element of an argument, or 0. */
intptr_t call_number(struct call *call, const char *name, size_t index);

/* 0 for an absent array. */
intptr_t call_shape_info(const struct native_array *array);
/* An array's data in the way of this release: an InteropDataBuffer, or in beta6 a pointer. */
intptr_t call_data(struct call *call, struct native_array *array);
struct sub_arrays call_sub_arrays(struct call *call, const struct native_array *array,
                                  const int32_t *dimensions, int64_t count);

/* Calls an entry point, and sets the reply. One that `returns_status` has failed unless that is 0.
 */
void call_entry(struct call *call, const char *name, const intptr_t words[MOST_WORDS],
                bool returns_status);

/* The three kinds of entry point. The last is for legacy ops and BLAS. */
void call_custom_op(struct call *call);
void call_plain_op(struct call *call, const struct entry *entry);
void call_by_table(struct call *call, const struct entry *entry);
