/* Opening a path that a JVM named as that JVM would: in its file system, and as its user. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

struct rights {
    int root; /* the folder that "/" means, or -1 for our own */
    uid_t uid;
    gid_t gid;
    GArray *groups; /* of gid_t; NULL for none */
    pid_t pid;      /* of the JVM, if `root` is its own */
};

/* Makes this thread reach files as that user. If it fails, some of the ids may have changed. */
bool rights_assume(const struct rights *rights);

/*
 * As open(). With NULL rights, and wherever this process is not root, the thread's own apply.
 * It never waits for a FIFO or a device.
 */
int open_as_user(const struct rights *rights, const char *path, int flags);

/* Whether a path means to that JVM what it means to us: the same file or none, under the same "/".
 */
bool rights_share_path(const struct rights *rights, const char *path);
