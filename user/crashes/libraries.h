/*
 * Where each recorded process has its libraries, and those files, kept open. A process that crashes
 * is gone before its maps can be read, and may take its files with it. Any thread may use this.
 */
#pragma once

#include "user/process/proc.h"

struct libraries;

/* What a library's frames say of the thread that has them. */
enum role {
    ROLE_OTHER,
    ROLE_COMPUTES, /* libnd4j, BLAS, or what runs their threads */
    ROLE_STUBS,    /* through which Java calls those */
    ROLE_JVM,
};

struct mapped {
    uint64_t start, end;
    const char *name; /* interned */
    enum role role;
    int file; /* not the caller's to close */
};

struct libraries *libraries_new(void);
void libraries_free(struct libraries *libraries);

/* Replaces what is known of a process. */
void libraries_note(struct libraries *libraries, int64_t process, const struct proc *proc,
                    const GPtrArray *mappings);
/* Of struct mapped, for the caller to unref; empty for a process that was never noted. */
GArray *libraries_of(struct libraries *libraries, int64_t process);

/* NULL if the address is in none. */
const struct mapped *mapped_at(const GArray *mapped, uint64_t address);
