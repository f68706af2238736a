#include "reports/common/spill.h"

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

struct spill {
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

struct spill *spill_new(int fd)
{
    struct spill spill = {fd, .groups = g_array_new(FALSE, FALSE, sizeof(struct group))};
    g_array_set_clear_func(spill.groups, group_clear);
    return g_memdup2(&spill, sizeof spill);
}

void spill_free(struct spill *spill)
{
    close(spill->fd);
    g_array_unref(spill->groups);
    g_free(spill);
}

static bool write_at(int fd, const void *data, size_t size, int64_t at)
{
    errno = ENOSPC; /* which a short write does not say */
    return pwrite(fd, data, size, at) == (ssize_t)size;
}

static bool write_block(struct spill *spill, struct group *group)
{
    int64_t at = spill->end;
    struct block_head head = {NO_BLOCK, (int64_t)group->held->len};
    if (!write_at(spill->fd, &head, sizeof head, at) ||
        !write_at(spill->fd, group->held->str, head.size, at + (int64_t)sizeof head) ||
        (group->last != NO_BLOCK && !write_at(spill->fd, &at, sizeof at, group->last)))
        return false;
    spill->end += (int64_t)sizeof head + head.size;
    spill->held -= head.size;
    group->first = group->first == NO_BLOCK ? at : group->first;
    group->last = at;
    return true;
}

static bool write_blocks(struct spill *spill)
{
    for (guint i = 0; i < spill->groups->len; i++) {
        struct group *group = &g_array_index(spill->groups, struct group, i);
        if (!group->held)
            continue;
        if (group->held->len && !write_block(spill, group))
            return false;
        /* A group that filled its room is likely to again, and fresh memory is slow. */
        if (group->held->len > group->held->allocated_len / 4)
            g_string_truncate(group->held, 0);
        else
            group_clear(group);
    }
    return true;
}

bool spill_add(struct spill *spill, guint index, const GString *piece)
{
    while (spill->groups->len <= index)
        g_array_append_vals(spill->groups, &(struct group){NULL, NO_BLOCK, NO_BLOCK}, 1);
    struct group *groups = (struct group *)spill->groups->data;
    groups[index].held = g_string_append_len(groups[index].held ?: g_string_new(NULL), piece->str,
                                             (gssize)piece->len);
    return (spill->held += piece->len) <= HELD_BYTES || write_blocks(spill);
}

bool spill_drain(struct spill *spill, guint index, spill_taker *take, void *context)
{
    struct group *group = &g_array_index(spill->groups, struct group, index);
    g_autoptr(GString) text = g_string_new(NULL);
    struct block_head head;
    for (int64_t at = group->first; at != NO_BLOCK; at = head.next) {
        if (pread(spill->fd, &head, sizeof head, at) != sizeof head ||
            pread(spill->fd, g_string_set_size(text, head.size)->str, head.size,
                  at + (int64_t)sizeof head) != head.size)
            return false;
        /* So that the disk never holds the text twice. */
        fallocate(spill->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, at, head.size);
        take(text->str, text->len, context);
    }
    if (group->held)
        take(group->held->str, group->held->len, context);
    group_clear(group);
    return true;
}
