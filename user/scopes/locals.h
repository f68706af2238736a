/* Where a Java frame keeps a local variable, whether it is interpreted or compiled. */
#pragma once

#include "user/jvm/java.h"
#include "user/scopes/heap_layout.h"

enum { NO_SLOT = -1 };

/*
 * The slot of a local by its name, or NO_SLOT if the frame is outside its range. Of several with
 * one name, only the one with the longest range counts.
 */
int local_slot(const struct heap_layout *layout, pid_t pid, const struct java_frame *frame,
               const char *name);

/* PLACE_NONE if the compiler has dropped the local, or it is not an int or reference as asked. */
struct place local_place(const struct heap_layout *layout, pid_t pid,
                         const struct stack_request *request, const struct java_frame *frame,
                         int slot, bool is_reference);
