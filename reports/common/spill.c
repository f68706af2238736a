#include "reports/common/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { HELD_BYTES = 4 << 20, NO_BLOCK = -1 };

/* In the file, each group's blocks form a chain. */
struct block_head {
    int64_t next, size;
};

struct group {
    GString *held; /* NULL if there is nothing */
    int64_t first, last;
};

struct spool {
    int fd;
    int64_t end;
    size_t held;
    GArray *groups;
};

static void group_clear(gpointer data)
{
    struct group *group = data;
    if (group->held)
        g_string_free(g_steal_pointer(&group->held), TRUE);
}

struct spool *spool_new(int fd)
{
    struct spool spool = {fd, .groups = g_array_new(FALSE, FALSE, sizeof(struct group))};
    g_array_set_clear_func(spool.groups, group_clear);
    return g_memdup2(&spool, sizeof spool);
}

void spool_free(struct spool *spool)
{
    close(spool->fd);
    g_array_unref(spool->groups);
    g_free(spool);
}

static bool write_at(int fd, const void *data, size_t size, int64_t at)
{
    errno = ENOSPC; /* which a short write does not say */
    return pwrite(fd, data, size, at) == (ssize_t)size;
}

static bool write_block(struct spool *spool, struct group *group)
{
    int64_t at = spool->end;
    struct block_head head = {NO_BLOCK, (int64_t)group->held->len};
    if (!write_at(spool->fd, &head, sizeof head, at) ||
        !write_at(spool->fd, group->held->str, head.size, at + (int64_t)sizeof head) ||
        (group->last != NO_BLOCK && !write_at(spool->fd, &at, sizeof at, group->last)))
        return false;
    spool->end += (int64_t)sizeof head + head.size;
    spool->held -= head.size;
    group->first = group->first == NO_BLOCK ? at : group->first;
    group->last = at;
    return true;
}

static bool write_blocks(struct spool *spool)
{
    for (guint i = 0; i < spool->groups->len; i++) {
        struct group *group = &g_array_index(spool->groups, struct group, i);
        if (!group->held)
            continue;
        if (group->held->len && !write_block(spool, group))
            return false;
        /* A group that filled its room is likely to again, and fresh memory is slow. */
        if (group->held->len > group->held->allocated_len / 4)
            g_string_truncate(group->held, 0);
        else
            group_clear(group);
    }
    return true;
}

bool spool_add(struct spool *spool, guint index, const GString *piece)
{
    while (spool->groups->len <= index)
        g_array_append_vals(spool->groups, &(struct group){NULL, NO_BLOCK, NO_BLOCK}, 1);
    struct group *groups = (struct group *)spool->groups->data;
    groups[index].held = g_string_append_len(groups[index].held ?: g_string_new(NULL), piece->str,
                                             (gssize)piece->len);
    return (spool->held += piece->len) <= HELD_BYTES || write_blocks(spool);
}

bool spool_drain(struct spool *spool, guint index, spool_taker *take, void *context)
{
    struct group *group = &g_array_index(spool->groups, struct group, index);
    g_autoptr(GString) text = g_string_new(NULL);
    struct block_head head;
    for (int64_t at = group->first; at != NO_BLOCK; at = head.next) {
        if (pread(spool->fd, &head, sizeof head, at) != sizeof head ||
            pread(spool->fd, g_string_set_size(text, head.size)->str, head.size,
                  at + (int64_t)sizeof head) != head.size)
            return false;
        /* So that the disk never holds the text twice. */
        fallocate(spool->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, at, head.size);
        take(text->str, text->len, context);
    }
    if (group->held)
        take(group->held->str, group->held->len, context);
    group_clear(group);
    return true;
}
