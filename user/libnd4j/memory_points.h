/* The probes of --memory. bpf/memory.bpf.h says how they work together. */
#pragma once

#include "user/libnd4j/instrument.h"

bool memory_points_in_libnd4j(const struct instrumenting *work, const struct library *library,
                              GError **error);
/* Any of JavaCPP's libraries. */
bool memory_points_in_jni(const struct instrumenting *work, const struct library *jni, bool is_nd4j,
                          GError **error);
/* Only for a JVM whose threads' anchors cannot be read: these show the top Java frame instead. */
bool memory_points_in_stubs(const struct instrumenting *work, const struct library *jni,
                            GError **error);
