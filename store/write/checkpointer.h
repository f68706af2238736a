/*
 * Syncs a log that is being written, and copies its WAL into it, on a thread of its own. Private to
 * store/.
 *
 * The WAL is synced every second, so a power cut costs only the tail. SQLite starts the WAL afresh
 * only if all of it has been copied when a transaction begins, so now and then the writer has to
 * wait for this thread. No such wait is long: where the disk is slow, the WAL grows instead.
 */
#pragma once

#include "store/database.h"

/* A commit of this size stays in the CPU's cache, and is worth a checkpoint. */
enum { COMMIT_BYTES = 8 << 20 };

struct checkpointer;

/*
 * The writer's database is in WAL mode. It and the descriptors of its files must outlive this. That
 * of the spool may be -1.
 */
struct checkpointer *checkpointer_new(struct database *writer, int log, int wal, int spool);
/* Returns the errno of the first sync that failed, or 0. */
int checkpointer_free(struct checkpointer *checkpointer);

/* After a commit: waits a moment, if the writer should. True if it should wait some more. */
bool checkpointer_wait(struct checkpointer *checkpointer);

struct wal_state {
    int64_t backlog_bytes; /* that have not been copied */
    bool is_pinned;        /* a reader of an earlier state keeps them from being copied */
    int sync_errno;
    int64_t commits, synced_commits;
};

struct wal_state checkpointer_state(struct checkpointer *checkpointer);
