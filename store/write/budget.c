#include "store/write/budget.h"

/* Blocks are ended early under a small budget, so that dropping one loses only this share. */
enum { FEWEST_BLOCKS = 16 };

struct block {
    int64_t number, bytes;
    int64_t first_content, last_content; /* that lie in it, wholly or in part */
    int64_t first_op, last_op;           /* that have used it */
    bool stays;
    GList link; /* in `recent`, unless it stays */
};

struct budget {
    struct database *database;
    struct spool *spool;
    int64_t bytes, start_bytes;
    enum keep keep;

    GTree *blocks; /* a set, in order of number and so of content */
    GQueue recent; /* the last used first */
    struct block *current;
    int64_t kept_bytes, staying_bytes;
    bool is_past_start, is_spent;
    int64_t next_packed; /* no earlier block of the start is still in the spool */

    int64_t first_lacking, last_lacking; /* of the ops that may lack values */
    struct kept_ops troubles[KEPT_REASONS];
    bool has_had[KEPT_REASONS], has_changed;
};

static gint by_number(gconstpointer first, gconstpointer second, G_GNUC_UNUSED gpointer unused)
{
    const struct block *a = first, *b = second;
    return (a->number > b->number) - (a->number < b->number);
}

struct budget *budget_new(struct database *database, struct spool *spool, int64_t bytes,
                          enum keep keep)
{
    struct budget budget = {database,
                            spool,
                            bytes,
                            .start_bytes = keep == KEEP_FIRST  ? bytes
                                           : keep == KEEP_BOTH ? bytes / 2
                                                               : 0,
                            .keep = keep,
                            .blocks = g_tree_new_full(by_number, NULL, g_free, NULL),
                            .first_lacking = INT64_MAX,
                            .last_lacking = NO_OP};
    return g_memdup2(&budget, sizeof budget);
}

void budget_free(struct budget *budget)
{
    g_tree_unref(budget->blocks);
    g_free(budget);
}

int64_t budget_kept_bytes(const struct budget *budget)
{
    return budget->kept_bytes;
}

bool budget_is_spent(const struct budget *budget)
{
    return budget->is_spent;
}

static void note_lacking(struct budget *budget, int64_t first_op, int64_t last_op)
{
    budget->first_lacking = MIN(budget->first_lacking, first_op);
    budget->last_lacking = MAX(budget->last_lacking, last_op);
    budget->has_changed = true;
}

static void end_block(struct budget *budget)
{
    spool_end_block(budget->spool);
    budget->current = NULL;
}

static struct block *block_of(GTreeNode *node)
{
    return node ? g_tree_node_key(node) : NULL;
}

static void remove_block(struct budget *budget, struct block *block)
{
    if (block == budget->current)
        end_block(budget);
    spool_drop(budget->spool, block->number);
    budget->kept_bytes -= block->bytes;
    note_lacking(budget, block->first_op, block->last_op);
    g_queue_unlink(&budget->recent, &block->link);
    g_tree_remove(budget->blocks, block);
}

/* An array that reaches into other blocks is gone from those too, which may leave them empty. */
static void drop_oldest(struct budget *budget)
{
    struct block *oldest = g_queue_peek_tail(&budget->recent), gone = *oldest;
    database_run(budget->database,
                 "UPDATE content SET place = NULL WHERE id BETWEEN ? AND ? AND place >= ?",
                 gone.first_content, gone.last_content, (int64_t)FIRST_BLOCK * BLOCK_BYTES);
    remove_block(budget, oldest);
    for (int step = -1; step <= 1; step += 2) {
        for (struct block key = {.number = gone.number + step}, *next;
             (next = block_of(g_tree_lookup_node(budget->blocks, &key))); key.number += step) {
            if (step < 0)
                next->last_content = MIN(next->last_content, gone.first_content - 1);
            else
                next->first_content = MAX(next->first_content, gone.last_content + 1);
            if (next->first_content <= next->last_content || next->stays)
                break;
            remove_block(budget, next);
        }
    }
    budget->is_spent = true;
}

bool budget_takes(const struct budget *budget, int64_t bytes)
{
    return bytes <= budget->bytes - budget->staying_bytes &&
           !(budget->keep == KEEP_FIRST && budget->is_past_start);
}

static void begin_block(struct budget *budget, int64_t content)
{
    struct block *block = budget->current = g_new(struct block, 1);
    *block = (struct block){.number = spool_place(budget->spool) / BLOCK_BYTES,
                            .first_content = content,
                            .first_op = INT64_MAX,
                            .last_op = NO_OP,
                            .stays = !budget->is_past_start,
                            .link.data = block};
    g_tree_insert(budget->blocks, block, NULL);
    if (!block->stays)
        g_queue_push_head_link(&budget->recent, &block->link);
}

/* So that at most half of the budget is left to pack when the run ends. */
static void pack_early(struct budget *budget)
{
    while (spool_bytes(budget->spool) > budget->bytes / 2) {
        struct block key = {.number = spool_next_block(budget->spool, budget->next_packed)};
        const struct block *block = block_of(g_tree_lookup_node(budget->blocks, &key));
        if (!block || !block->stays || block == budget->current)
            return;
        spool_pack(budget->spool, block->number);
        budget->next_packed = block->number;
    }
}

static void touch(struct budget *budget, struct block *block)
{
    if (block->stays || budget->recent.head == &block->link)
        return;
    g_queue_unlink(&budget->recent, &block->link);
    g_queue_push_head_link(&budget->recent, &block->link);
}

int64_t budget_add(struct budget *budget, int64_t content, const uint8_t *data, int64_t bytes)
{
    bool is_taken = budget_takes(budget, bytes);
    bool ends_start = !budget->is_past_start && bytes > budget->start_bytes - budget->kept_bytes;
    if (!is_taken || ends_start ||
        (budget->current && budget->is_past_start &&
         budget->current->bytes >= budget->bytes / FEWEST_BLOCKS))
        end_block(budget);
    /* One array that is too large for the whole budget does not cut the start short. */
    budget->is_past_start |= ends_start && (is_taken || budget->keep == KEEP_FIRST);
    budget->is_spent |= !is_taken;
    if (!is_taken)
        return 0;
    while (bytes > budget->bytes - budget->kept_bytes)
        drop_oldest(budget);
    int64_t place = spool_place(budget->spool);
    for (int64_t part; bytes; data += part, bytes -= part) {
        if (!budget->current)
            begin_block(budget, content);
        struct block *block = budget->current;
        part = MIN(bytes, BLOCK_BYTES - block->bytes);
        spool_append(budget->spool, data, part);
        block->last_content = content;
        block->bytes += part;
        budget->kept_bytes += part;
        budget->staying_bytes += block->stays ? part : 0;
        touch(budget, block);
        budget->current = block->bytes < BLOCK_BYTES ? block : NULL;
    }
    pack_early(budget);
    return place;
}

static void keep_for_good(struct budget *budget, struct block *block)
{
    if (block == budget->current)
        end_block(budget);
    g_queue_unlink(&budget->recent, &block->link);
    block->stays = true;
    budget->staying_bytes += block->bytes;
}

static gint towards_content(gconstpointer key, gconstpointer wanted)
{
    const struct block *block = key;
    int64_t content = *(const int64_t *)wanted;
    return content < block->first_content ? -1 : content > block->last_content;
}

/* An op that was still running at a trouble belongs to its stretch. */
static struct kept_ops *trouble_around(struct budget *budget, int64_t op)
{
    for (struct kept_ops *each = budget->troubles; each < budget->troubles + KEPT_REASONS; each++)
        if (each->reason && each->first_op <= op && op <= each->last_op)
            return each;
    return NULL;
}

bool budget_use(struct budget *budget, int64_t content, int64_t op)
{
    GTreeNode *node = g_tree_search_node(budget->blocks, towards_content, &content);
    struct kept_ops *trouble = op == NO_OP ? NULL : trouble_around(budget, op);
    if (!node && op != NO_OP)
        note_lacking(budget, op, op);
    if (!node && trouble)
        trouble->first_op = op + 1;
    if (!node)
        return false;
    for (GTreeNode *before;
         (before = g_tree_node_previous(node)) && block_of(before)->last_content >= content;)
        node = before;
    for (; node && block_of(node)->first_content <= content; node = g_tree_node_next(node)) {
        struct block *block = block_of(node);
        touch(budget, block);
        block->first_op = op == NO_OP ? block->first_op : MIN(block->first_op, op);
        block->last_op = MAX(block->last_op, op);
        if (trouble && !block->stays)
            keep_for_good(budget, block);
    }
    return true;
}

bool budget_has_had(const struct budget *budget, enum kept_reason reason)
{
    return budget->has_had[reason];
}

void budget_note_trouble(struct budget *budget, enum kept_reason reason, int64_t op)
{
    if (budget->has_had[reason])
        return;
    budget->has_had[reason] = true;
    if (!budget->is_past_start || budget->keep == KEEP_FIRST)
        return;
    /* Half of what is left, so that there is room for each later trouble and for the end. */
    int64_t limit = budget->staying_bytes + (budget->bytes - budget->staying_bytes) / 2;
    int64_t earlier = NO_OP;
    for (enum kept_reason other = 0; other < KEPT_REASONS; other++)
        earlier = budget->troubles[other].reason ? MAX(earlier, budget->troubles[other].last_op)
                                                 : earlier;
    for (struct block *block; (block = g_queue_peek_head(&budget->recent)) &&
                              block->last_op > earlier &&
                              block->bytes <= limit - budget->staying_bytes;)
        keep_for_good(budget, block);
    int64_t lacking = MAX(budget->last_lacking, earlier);
    for (const GList *link = budget->recent.head; link; link = link->next)
        lacking = MAX(lacking, ((const struct block *)link->data)->last_op);
    budget->troubles[reason] = (struct kept_ops){reason, lacking + 1, op};
    budget->has_changed = true;
}

static void add_stretch(struct budget *budget, struct kept_ops stretch)
{
    if (stretch.first_op <= stretch.last_op)
        database_run(budget->database, "INSERT INTO kept VALUES (?, ?, ?)",
                     kept_reason_name(stretch.reason), stretch.first_op,
                     sql_integer_if(stretch.last_op < INT64_MAX, stretch.last_op));
}

void budget_flush(struct budget *budget)
{
    if (!budget->has_changed || budget->last_lacking == NO_OP)
        return;
    budget->has_changed = false;
    database_run(budget->database, "DELETE FROM kept");
    add_stretch(budget, (struct kept_ops){KEPT_START, 0, budget->first_lacking - 1});
    for (enum kept_reason reason = 0; reason < KEPT_REASONS; reason++) {
        struct kept_ops trouble = budget->troubles[reason];
        trouble.first_op = MAX(trouble.first_op, budget->first_lacking);
        if (trouble.reason)
            add_stretch(budget, trouble);
    }
    if (budget->keep != KEEP_FIRST)
        add_stretch(budget, (struct kept_ops){KEPT_END, budget->last_lacking + 1, INT64_MAX});
}
