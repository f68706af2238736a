// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-only
/* Describing a vector or matrix of a BLAS or LAPACK call, as thread->spec directs. */
#pragma once

#include "bpf/arguments.bpf.h"

enum { COLUMN_MAJOR = 102, NOT_TRANSPOSED = 111, LOWER_CASE = 0x20 };

GLOBAL __s64 extent_of(struct thread *thread, __u32 of_columns)
{
    if (!thread)
        return 0;
    const struct extent *extent = of_columns ? &thread->spec.columns : &thread->spec.rows;
    __s64 a = call_int(thread, extent->a), b = call_int(thread, extent->b), length = a < b ? a : b;
    if (extent->fixed)
        return extent->fixed;
    if (extent->when != NO_POSITION && (__u8)call_arg(thread, extent->when) == extent->equals)
        length = call_int(thread, extent->then);
    if (length < 0)
        return 0;
    return extent->triangle ? (__s64)((__u64)length * (length + 1) / 2) : length;
}

/* A matrix is described as the routine uses it: one passed as transposed comes out transposed. */
GLOBAL int describe_blas(struct thread *thread)
{
    if (!thread)
        return false;
    const struct operand_spec *spec = &thread->spec;
    struct array_event *array = &thread->array;
    __s64 rows = extent_of(thread, false);
    __s64 step = spec->other == NO_POSITION ? 1 : call_int(thread, spec->other);
    describe_list(thread, spec->flags, call_arg(thread, spec->data), rows);
    __u8 log_set =
        spec->log_set == NO_POSITION ? 'A' : call_arg(thread, spec->log_set) & ~LOWER_CASE;
    if (!array->buffer || (log_set != 'A' && log_set != 'S')) {
        array->state = ARRAY_ABSENT;
    } else if (spec->form == FORM_VECTOR) {
        /* With a negative step BLAS starts from the far end. */
        array->dimensions[0].stride = step;
        array->start = step < 0 && rows ? (1 - rows) * step * (__s64)element_bytes(spec->flags) : 0;
    } else {
        bool by_columns =
            spec->order != NO_POSITION && call_int(thread, spec->order) == COLUMN_MAJOR;
        if (spec->transposed != NO_POSITION && call_int(thread, spec->transposed) != NOT_TRANSPOSED)
            by_columns = !by_columns;
        array->rank = 2;
        array->order = by_columns ? 'f' : 'c';
        array->dimensions[0].stride = by_columns ? 1 : step;
        array->dimensions[1] = (struct dimension){extent_of(thread, true), by_columns ? step : 1};
    }
    return true;
}
