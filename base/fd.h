/* File descriptors that close when they leave scope: `auto_close int fd = open(...)`. */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

static inline void fd_clear(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

#define auto_close __attribute__((cleanup(fd_clear)))

/* Whether the path still leads to the open file. */
static inline bool fd_is_at(int fd, const char *path)
{
    struct stat opened, named;
    return fstat(fd, &opened) == 0 && stat(path, &named) == 0 && opened.st_dev == named.st_dev &&
           opened.st_ino == named.st_ino;
}
