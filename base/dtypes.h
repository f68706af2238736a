/*
 * The element types of arrays, for the probes, the recorder and the log alike. A row has
 *   the name, as in NumPy
 *   the kind, as in store/model/dtype.h
 *   the bytes of an element, or 0 for strings
 *   the distance from 1 to the next number, or 0 where arithmetic is exact
 *   the flags that stand for it in a shapeInfo, as in bpf/events.h
 */
#pragma once

#define EACH_DTYPE(ROW)                                                                            \
    ROW(float32, DTYPE_FLOAT, 4, 0x1p-23, ARRAY_FLOAT32)                                           \
    ROW(float64, DTYPE_FLOAT, 8, 0x1p-52, ARRAY_FLOAT64)                                           \
    ROW(float16, DTYPE_FLOAT, 2, 0x1p-10, ARRAY_FLOAT16)                                           \
    ROW(bfloat16, DTYPE_FLOAT, 2, 0x1p-7, ARRAY_BFLOAT16)                                          \
    ROW(int8, DTYPE_SIGNED, 1, 0, ARRAY_INT8)                                                      \
    ROW(int16, DTYPE_SIGNED, 2, 0, ARRAY_INT16)                                                    \
    ROW(int32, DTYPE_SIGNED, 4, 0, ARRAY_INT32)                                                    \
    ROW(int64, DTYPE_SIGNED, 8, 0, ARRAY_INT64)                                                    \
    ROW(uint8, DTYPE_UNSIGNED, 1, 0, ARRAY_UNSIGNED | ARRAY_INT8)                                  \
    ROW(uint16, DTYPE_UNSIGNED, 2, 0, ARRAY_UNSIGNED | ARRAY_INT16)                                \
    ROW(uint32, DTYPE_UNSIGNED, 4, 0, ARRAY_UNSIGNED | ARRAY_INT32)                                \
    ROW(uint64, DTYPE_UNSIGNED, 8, 0, ARRAY_UNSIGNED | ARRAY_INT64)                                \
    ROW(bool, DTYPE_BOOL, 1, 0, ARRAY_BOOL)                                                        \
    ROW(utf8, DTYPE_STRING, 0, 0, ARRAY_UTF8)
