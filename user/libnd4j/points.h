/* Lists of the places in a library where probes go. */
#pragma once

#include "user/probes/uprobes.h"
#include "user/process/library.h"

#define JAVACPP_POINTER "Java_org_bytedeco_javacpp_Pointer_"
#define JAVACPP_DEALLOCATE JAVACPP_POINTER "00024NativeDeallocator_deallocate"

/* Of struct probe_point. */
GArray *points_new(void);
/* With a `method`, the probe may wait until the JVM binds that. */
void points_add(GArray *points, uint64_t offset, uint64_t cookie, const char *method);

/* Where a probe on a stub's entry costs least. */
uint64_t points_cheap_offset(const struct library *library, const struct symbol *function);
/* The Java method of a JNI stub; NULL for any other symbol. */
char *points_java_method(const char *symbol);
