/* One writer to a log, and making room for a new log without losing the old. Private to store/. */
#pragma once

#include "base/error.h"

/*
 * Keeps the log at `path` as "path.old", and creates an empty file there that only its owner can
 * read. Returns a descriptor that marks the log as being recorded until it is closed, or -1.
 * Close it after SQLite's own: closing any descriptor of a file drops the process's POSIX locks.
 */
int log_file_create(const char *path, GError **error);

/* The same where there is no file, and an error where there is one. */
int log_file_create_new(const char *path, GError **error);

/* The same for the user's own log with sources and no ops, which stays in place. Otherwise -1. */
int log_file_reuse(const char *path);

/* The same mark, for changing a log. Fails if someone else has it. */
int log_file_lock(const char *path, GError **error);

/* Fails if FILE-wal or its like is no regular file: SQLite would wait for ever on a FIFO. */
bool log_file_check_parts(const char *path, GError **error);

/* Whether someone has the mark on an open log. Asking takes no lock. */
bool log_file_is_locked(int fd);
/* Keeps everyone from the mark until the descriptor is closed. False if someone has it. */
bool log_file_keep_writers_out(int fd);
/* Takes SQLite's shared lock in a way that closing another descriptor of the file cannot undo. */
bool log_file_share(int fd);

/* Moves a closed log over another, whose parts go. False, with errno. */
bool log_file_replace(const char *from, const char *to);

/* Makes an open file, and the names in the folder of `path`, survive a power cut. */
bool log_file_sync(int fd, const char *path, GError **error);
