/* File descriptors that close when they leave scope: `auto_close int fd = open(...)`. */
#pragma once

#include <unistd.h>

static inline void fd_clear(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

#define auto_close __attribute__((cleanup(fd_clear)))
