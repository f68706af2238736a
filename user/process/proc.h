/* Looking into another process: its files in /proc, and what it has mapped. */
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
