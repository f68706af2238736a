/*
 * Running out of memory. GLib aborts when an allocation fails, and has no hook for that, so the C
 * library's allocator is wrapped: a program that is refused memory or a thread says so, and exits
 * with EXIT_UNUSABLE. A sanitizer brings its own allocator, which is left alone.
 */
#pragma once

#include <stddef.h>

#define OUT_OF_MEMORY "out of memory"
#define OUT_OF_MEMORY_ADVICE "free some, or raise the limit (ulimit -v)"

/* Gives the name to say it under. A program has the wrappers only if it calls into this file. */
void memory_watch(const char *program);

/*
 * Has malloc() serve blocks up to `largest_block` from its heap, and keep `kept_bytes` of what is
 * freed. Where arrays come and go, a fresh page from the kernel costs more than copying into it.
 */
void memory_reuse(int largest_block, int kept_bytes);

/* As malloc(), for a caller that can go on without it. */
void *memory_try(size_t bytes);
