/*
 * Reads from a process whose memory cannot be trusted. Like a cursor, it gives zeros for what is
 * not there and stays `failed`, so a chain of reads is checked once.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct memory {
    pid_t pid;
    bool failed;
    GHashTable *pages; /* NULL; or for tables that never change, those that have been read */
};

GHashTable *memory_pages_new(void);

bool memory_read(struct memory *memory, uint64_t address, void *to, size_t size);
/* A little-endian integer of at most 8 bytes. */
uint64_t memory_uint(struct memory *memory, uint64_t address, size_t size);
int32_t memory_int32(struct memory *memory, uint64_t address);
uint64_t memory_pointer(struct memory *memory, uint64_t address);
/* A copy of `size` bytes and a NUL, which is never NULL. More than `limit` is a failure. */
void *memory_copy(struct memory *memory, uint64_t address, size_t size, size_t limit);
/* A C string, cut at 255 bytes; never NULL. */
char *memory_string(struct memory *memory, uint64_t address);
