/*
 * FILE-spool, where the values of large arrays wait until they are dropped or packed into the log.
 * Private to store/.
 *
 * Writing a byte there costs a third of what it does in SQLite. The values are a stream of blocks,
 * and the table `spooled` says in which slot of the file each lies. A failure is the database's.
 */
#pragma once

#include "store/values.h"

struct spool;

/* `log` is the log's real path. */
struct spool *spool_new(struct database *database, const char *log);
/* Removes the file if no committed block is in it. */
void spool_free(struct spool *spool);
int spool_fd(const struct spool *spool);

/* The place at which the next byte goes. */
int64_t spool_place(const struct spool *spool);
/* The bytes must fit into the current block. */
void spool_append(struct spool *spool, const uint8_t *data, size_t bytes);
/* The next byte goes into a new block. */
void spool_end_block(struct spool *spool);

/* Each takes a block, other than the current one, out of the spool. */
void spool_drop(struct spool *spool, int64_t block);
void spool_pack(struct spool *spool, int64_t block);
/* The lowest block from that one on that is in the spool, or NO_BLOCK. */
int64_t spool_next_block(const struct spool *spool, int64_t first);
int64_t spool_bytes(const struct spool *spool);

/* Whether enough has changed for a commit. */
bool spool_is_due(const struct spool *spool);
/* Before a commit. */
void spool_flush(struct spool *spool);
/*
 * After one, with the count of commits and of those that have been synced. Slots that no reader
 * needs any more can then be used again, or if it `shrinks` go back to the file system.
 */
void spool_note_commit(struct spool *spool, int64_t commits, int64_t synced, bool shrinks);
/* After a rollback: gives back the disk space that the file has taken since the last commit. */
void spool_roll_back(struct spool *spool);
