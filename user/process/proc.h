/* Looking into another process: its files in /proc, what it has mapped, and its memory. */
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <sys/types.h>

struct proc {
    pid_t pid;
    int folder; /* its folder in /proc, which never comes to mean another process */
};

bool proc_exists(pid_t pid, GError **error);
bool proc_open(struct proc *proc, pid_t pid, GError **error);
void proc_close(struct proc *proc);
/* False once it has begun to exit. */
bool proc_is_alive(const struct proc *proc);

/* The last number on a line of its "status" file, such as "Seccomp" or "NSpid"; or -1. */
long proc_status(const struct proc *proc, const char *name);
/* All the numbers on such a line, as an array of guint32. */
GArray *proc_status_list(const struct proc *proc, const char *name);
/* When it started, in seconds since 1970; a little early rather than late. */
time_t proc_start_time(const struct proc *proc);
/* Opens a path as the process sees it. */
int proc_open_path(const struct proc *proc, const char *path, int flags);

/* The words of a file such as "cmdline" or "environ", or NULL. */
GStrv proc_read_words(const struct proc *proc, const char *name);

/* Where a link such as "cwd" or "fd/3" leads, as the process sees it, or NULL. */
char *proc_read_link(const struct proc *proc, const char *name);
/* The paths of the files that it has open. */
GStrv proc_open_files(const struct proc *proc);

/* The lowest mapping of a file. */
struct mapping {
    uint64_t start, end;
    char *identity; /* its device and inode, which stay when it is deleted or renamed */
    char *path;     /* as the process sees it */
    char *name;     /* without its folder, and without " (deleted)" */
};

/* Of struct mapping, in order of address. */
GPtrArray *proc_mappings(const struct proc *proc, GError **error);
/* The first whose name matches a glob, or NULL. */
const struct mapping *mappings_find(const GPtrArray *mappings, const char *glob);
int proc_open_mapping(const struct proc *proc, const struct mapping *mapping, GError **error);

/*
 * Reads from a process whose memory cannot be trusted. Like a cursor, it gives zeros for what is
 * not there and stays `failed`, so a chain of reads is checked once.
 */
struct memory {
    pid_t pid;
    bool failed;
};

bool memory_read(struct memory *memory, uint64_t address, void *to, size_t size);
/* A little-endian integer of at most 8 bytes. */
uint64_t memory_uint(struct memory *memory, uint64_t address, size_t size);
int32_t memory_int32(struct memory *memory, uint64_t address);
uint64_t memory_pointer(struct memory *memory, uint64_t address);
/* A copy of `size` bytes and a NUL, which is never NULL. More than `limit` is a failure. */
void *memory_copy(struct memory *memory, uint64_t address, size_t size, size_t limit);
/* A C string, cut at 255 bytes; never NULL. */
char *memory_string(struct memory *memory, uint64_t address);
