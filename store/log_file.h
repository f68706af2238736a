/* A log's files, and the locks that give it one writer. Private to store/. */
#pragma once

#include "base/error.h"

/* The endings of a log's files, its own first. A killed recorder leaves commits in the others. */
enum { LOG_PARTS = 5 };
#define SPOOL_SUFFIX "-spool"
extern const char *const log_parts[LOG_PARTS];

/*
 * Creates an empty file that only its owner can read, and fails if there is one. Returns a
 * descriptor that marks the log as being recorded until it is closed, or -1.
 * Close it after SQLite's own: closing any descriptor of a file drops the process's POSIX locks.
 */
int log_file_create(const char *path, GError **error);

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
