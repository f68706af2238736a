#include "store/write/spool.h"

#include "base/fd.h"
#include "store/log_file.h"
#include "store/write/checkpointer.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

/* Only whole pages are written: the kernel would first read the rest of any other from the disk. */
enum { PAGE_BYTES = 4096, PIECE_BYTES = BLOCK_BYTES / 5 };
G_STATIC_ASSERT(PIECE_BYTES % PAGE_BYTES == 0);

enum { BLOCKS_A_COMMIT = 16 };

struct spooled {
    int64_t slot, bytes;
};

/* A power cut may undo a commit until it is synced, and a packed block must then still be there. */
struct freed {
    int64_t slot;
    int64_t commit; /* that must be synced first; or 0, or NEXT_COMMIT */
};

enum { NEXT_COMMIT = -1 };

struct spool {
    struct database *database;
    char *path;
    int fd;
    GTree *blocks; /* of struct spooled, by number */
    struct spooled *current;
    int64_t place, bytes, slots;
    GArray *freed;                    /* of struct freed */
    GArray *free_slots;               /* of int64_t */
    int64_t new_blocks, packed_bytes; /* since the last commit */
    int64_t committed_slots, committed_blocks;
    bool has_unwritten;
    uint8_t piece[PIECE_BYTES], chunk[CHUNK_BYTES];
};

static gint by_number(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer unused)
{
    return (a > b) - (a < b);
}

static void note_failure(struct spool *spool)
{
    if (!spool->database->failure)
        error_set_errno(&spool->database->failure, "%s" SPOOL_SUFFIX, spool->database->path);
}

struct spool *spool_new(struct database *database, const char *log)
{
    struct spool *spool = g_new0(struct spool, 1);
    spool->database = database;
    spool->path = g_strconcat(log, SPOOL_SUFFIX, NULL);
    spool->blocks = g_tree_new_full(by_number, NULL, NULL, g_free);
    spool->place = (int64_t)FIRST_BLOCK * BLOCK_BYTES;
    spool->freed = g_array_new(FALSE, FALSE, sizeof(struct freed));
    spool->free_slots = g_array_new(FALSE, FALSE, sizeof(int64_t));
    unlink(spool->path);
    spool->fd = open(spool->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (spool->fd < 0)
        note_failure(spool);
    return spool;
}

void spool_free(struct spool *spool)
{
    if (!spool->committed_blocks && fd_is_at(spool->fd, spool->path))
        unlink(spool->path);
    fd_clear(&spool->fd);
    g_free(spool->path);
    g_tree_unref(spool->blocks);
    g_array_unref(spool->freed);
    g_array_unref(spool->free_slots);
    g_free(spool);
}

int spool_fd(const struct spool *spool)
{
    return spool->fd;
}

int64_t spool_place(const struct spool *spool)
{
    return spool->place;
}

int64_t spool_bytes(const struct spool *spool)
{
    return spool->bytes;
}

static void begin_block(struct spool *spool)
{
    GArray *slots = spool->free_slots;
    int64_t number = spool->place / BLOCK_BYTES;
    spool->current = g_new0(struct spooled, 1);
    spool->current->slot =
        slots->len ? g_array_index(slots, int64_t, slots->len - 1) : spool->slots++;
    g_array_set_size(slots, MAX(slots->len, 1) - 1);
    g_tree_insert(spool->blocks, GSIZE_TO_POINTER(number), spool->current);
    spool->new_blocks++;
    database_run(spool->database, "INSERT INTO spooled VALUES (?, ?)", number,
                 spool->current->slot);
}

void spool_flush(struct spool *spool)
{
    if (!spool->has_unwritten || spool->database->failure)
        return;
    int64_t start = (spool->current->bytes - 1) / PIECE_BYTES * PIECE_BYTES;
    int64_t bytes = (spool->current->bytes - start + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
    for (int64_t done = 0, written; done < bytes; done += written) {
        written = pwrite(spool->fd, spool->piece + done, bytes - done,
                         spool->current->slot * BLOCK_BYTES + start + done);
        if (written <= 0) {
            note_failure(spool);
            break;
        }
    }
    spool->has_unwritten = false;
}

void spool_end_block(struct spool *spool)
{
    spool_flush(spool);
    spool->has_unwritten = false;
    if (spool->current)
        spool->place += BLOCK_BYTES - spool->current->bytes;
    spool->current = NULL;
}

void spool_append(struct spool *spool, const uint8_t *data, size_t bytes)
{
    if (!spool->current)
        begin_block(spool);
    spool->place += (int64_t)bytes;
    spool->bytes += (int64_t)bytes;
    for (size_t part; bytes; data += part, bytes -= part) {
        size_t at = spool->current->bytes % PIECE_BYTES;
        part = MIN(bytes, PIECE_BYTES - at);
        memcpy(spool->piece + at, data, part);
        spool->current->bytes += (int64_t)part;
        spool->has_unwritten = true;
        if (at + part == PIECE_BYTES)
            spool_flush(spool);
    }
    if (spool->current->bytes == BLOCK_BYTES)
        spool_end_block(spool);
}

static void remove_block(struct spool *spool, int64_t block, int64_t commit)
{
    const struct spooled *spooled = g_tree_lookup(spool->blocks, GSIZE_TO_POINTER(block));
    g_array_append_vals(spool->freed, &(struct freed){spooled->slot, commit}, 1);
    spool->bytes -= spooled->bytes;
    g_tree_remove(spool->blocks, GSIZE_TO_POINTER(block));
    database_run(spool->database, "DELETE FROM spooled WHERE block = ?", block);
}

void spool_drop(struct spool *spool, int64_t block)
{
    remove_block(spool, block, 0);
}

void spool_pack(struct spool *spool, int64_t block)
{
    const struct spooled *spooled = g_tree_lookup(spool->blocks, GSIZE_TO_POINTER(block));
    for (int64_t at = 0; at < spooled->bytes && !spool->database->failure; at += CHUNK_BYTES) {
        int64_t bytes = MIN(CHUNK_BYTES, spooled->bytes - at);
        errno = ENODATA;
        if (pread(spool->fd, spool->chunk, bytes, spooled->slot * BLOCK_BYTES + at) != bytes)
            note_failure(spool);
        values_store_chunk(spool->database, block * BLOCK_CHUNKS + at / CHUNK_BYTES, spool->chunk,
                           bytes);
    }
    spool->packed_bytes += spooled->bytes;
    remove_block(spool, block, NEXT_COMMIT);
}

int64_t spool_next_block(const struct spool *spool, int64_t first)
{
    GTreeNode *node = g_tree_lower_bound(spool->blocks, GSIZE_TO_POINTER(first));
    return node ? (int64_t)GPOINTER_TO_SIZE(g_tree_node_key(node)) : NO_BLOCK;
}

bool spool_is_due(const struct spool *spool)
{
    return spool->new_blocks >= BLOCKS_A_COMMIT || spool->packed_bytes >= COMMIT_BYTES;
}

static bool is_being_read(const struct spool *spool, int64_t slot)
{
    struct flock range = {.l_type = F_WRLCK, .l_start = slot * BLOCK_BYTES, .l_len = BLOCK_BYTES};
    return fcntl(spool->fd, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

void spool_note_commit(struct spool *spool, int64_t commits, int64_t synced, bool shrinks)
{
    spool->new_blocks = spool->packed_bytes = 0;
    spool->committed_slots = spool->slots;
    spool->committed_blocks = g_tree_nnodes(spool->blocks);
    for (guint i = spool->freed->len; i-- > 0;) {
        struct freed *freed = &g_array_index(spool->freed, struct freed, i);
        freed->commit = freed->commit == NEXT_COMMIT ? commits : freed->commit;
        if (freed->commit > synced || is_being_read(spool, freed->slot))
            continue;
        if (shrinks)
            fallocate(spool->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                      freed->slot * BLOCK_BYTES, BLOCK_BYTES);
        g_array_append_val(spool->free_slots, freed->slot);
        g_array_remove_index_fast(spool->freed, i);
    }
}

void spool_roll_back(struct spool *spool)
{
    struct stat file;
    off_t bytes = spool->committed_slots * BLOCK_BYTES;
    if (fstat(spool->fd, &file) == 0 && file.st_size > bytes && ftruncate(spool->fd, bytes) != 0)
        note_failure(spool);
}
