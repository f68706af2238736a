/*
 * The element types of arrays, for the probes, the recorder and the log alike. A row has
 *   the name, as in NumPy
 *   the kind, as in store/model/dtype.h
 *   the bytes of an element, or 0 for strings
 *   the distance from 1 to the next number, or 0 where arithmetic is exact
 *   the flags that stand for it in a shapeInfo, as in bpf/events.h
 *   its number among libnd4j's DataTypes
 */
#pragma once

#define EACH_DTYPE(ROW)                                                                            \
    ROW(float32, DTYPE_FLOAT, 4, 0x1p-23, ARRAY_FLOAT32, 5)                                        \
    ROW(float64, DTYPE_FLOAT, 8, 0x1p-52, ARRAY_FLOAT64, 6)                                        \
    ROW(float16, DTYPE_FLOAT, 2, 0x1p-10, ARRAY_FLOAT16, 3)                                        \
    ROW(bfloat16, DTYPE_FLOAT, 2, 0x1p-7, ARRAY_BFLOAT16, 17)                                      \
    ROW(int8, DTYPE_SIGNED, 1, 0, ARRAY_INT8, 7)                                                   \
    ROW(int16, DTYPE_SIGNED, 2, 0, ARRAY_INT16, 8)                                                 \
    ROW(int32, DTYPE_SIGNED, 4, 0, ARRAY_INT32, 9)                                                 \
    ROW(int64, DTYPE_SIGNED, 8, 0, ARRAY_INT64, 10)                                                \
    ROW(uint8, DTYPE_UNSIGNED, 1, 0, ARRAY_UNSIGNED | ARRAY_INT8, 11)                              \
    ROW(uint16, DTYPE_UNSIGNED, 2, 0, ARRAY_UNSIGNED | ARRAY_INT16, 12)                            \
    ROW(uint32, DTYPE_UNSIGNED, 4, 0, ARRAY_UNSIGNED | ARRAY_INT32, 13)                            \
    ROW(uint64, DTYPE_UNSIGNED, 8, 0, ARRAY_UNSIGNED | ARRAY_INT64, 14)                            \
    ROW(bool, DTYPE_BOOL, 1, 0, ARRAY_BOOL, 1)                                                     \
    ROW(utf8, DTYPE_STRING, 0, 0, ARRAY_UTF8, 50)
