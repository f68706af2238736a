/* A perf map: lines of "START SIZE NAME" for the code that a JVM has generated. */
#pragma once

#include "store/model/stack.h"

#include <stdbool.h>
#include <stdio.h>

struct perf_map;

/* The file is the target's and untrusted. Lines that make no sense are passed over. */
struct perf_map *perf_map_read(FILE *file);
/* Whether the file went on past what is read of one. */
bool perf_map_is_cut(const struct perf_map *map);
void perf_map_free(struct perf_map *map);
typedef struct perf_map PerfMap;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PerfMap, perf_map_free)

enum code_kind {
    CODE_JAVA,
    CODE_INTERPRETER,
    CODE_UNKNOWN, /* among the JVM's code, but not listed: freed before the map was written */
    CODE_OTHER,   /* native code, a stub, or a frame that Throwable would hide */
};

/* For CODE_JAVA, sets the frame. */
enum code_kind perf_map_find(const struct perf_map *map, uint64_t return_address,
                             struct frame *frame);
