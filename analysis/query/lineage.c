#include "analysis/query/lineage.h"

#include "analysis/ops/overlap.h"
#include "analysis/ops/semantics.h"
#include "store/survey.h"

/* An input whose writers, or an output whose readers, are being looked for. */
struct watch {
    int64_t op, level;
    unsigned position;
    struct array array;
    struct range range;
    GArray *written; /* of struct array: the parts written between its op and the sweep */
    bool ended;
};

struct sweep {
    struct log_reader *reader;
    const struct reach *reach;
    const struct process *process;
    GArray *watches;
    GArray *ranges; /* those of the watches, sorted and merged */
    int64_t taken, found;
    struct lineage lineage;
};

static void watch_clear(gpointer watch)
{
    g_clear_pointer(&((struct watch *)watch)->written, g_array_unref);
}

static bool is_used(const struct op *op, enum side side, unsigned position)
{
    return side == OUTPUTS || reads_input(op, position) != IGNORES;
}

static void add_watches(struct sweep *sweep, const struct op *op, int64_t level,
                        const struct array *only)
{
    enum side side = sweep->reach->direction == UPSTREAM ? INPUTS : OUTPUTS;
    for (unsigned i = 0; i < op->counts[side] && level < sweep->reach->levels; i++) {
        const struct array *array = &op->arrays[side][i];
        struct watch watch = {op->id, level, i, *array, view_range(array)};
        if (watch.range.high && is_used(op, side, i) && (!only || only == array))
            g_array_append_val(sweep->watches, watch);
    }
}

static int by_low(gconstpointer a, gconstpointer b)
{
    const struct range *x = a, *y = b;
    return (x->low > y->low) - (x->low < y->low);
}

static void merge_ranges(struct sweep *sweep)
{
    GArray *ranges = g_array_set_size(sweep->ranges, 0);
    for (guint i = 0; i < sweep->watches->len; i++)
        g_array_append_val(ranges, g_array_index(sweep->watches, struct watch, i).range);
    g_array_sort(ranges, by_low);
    struct range *all = (struct range *)ranges->data;
    guint kept = 0;
    for (guint i = 0; i < ranges->len; i++)
        if (kept && all[i].low <= all[kept - 1].high)
            all[kept - 1].high = MAX(all[kept - 1].high, all[i].high);
        else
            all[kept++] = all[i];
    g_array_set_size(ranges, kept);
}

static int by_overlap(const void *a, const void *b)
{
    const struct range *x = a, *y = b;
    return (x->low >= y->high) - (x->high <= y->low);
}

/* Whether all of an array was written between the watch's op and the sweep. */
static bool is_hidden(const struct watch *watch, const struct array *array)
{
    return watch->written &&
           view_covers((struct array *)watch->written->data, watch->written->len, array);
}

/* Whether the values that were read cannot be those that were written: Java changed them. */
static bool has_changed(struct log_reader *reader, const struct array *written,
                        const struct array *read)
{
    struct content before, now;
    if (written->layout->dtype != read->layout->dtype || !view_covers(written, 1, read) ||
        !log_reader_content(reader, written, &before) || !log_reader_content(reader, read, &now))
        return false;
    if (view_same(written, read))
        return !hash_equal(&before.hash, &now.hash);
    const struct summary *whole = &before.summary, *part = &now.summary;
    return view_is_dense(written) &&
           ((part->nan && !whole->nan) || (part->inf && !whole->inf) ||
            (part->has_numbers &&
             (!whole->has_numbers || part->min < whole->min || part->max > whole->max)));
}

/* Links the op's arrays to a watch that they meet. Returns whether any did. */
static bool link_arrays(struct sweep *sweep, struct watch *watch, const struct op *op)
{
    bool upstream = sweep->reach->direction == UPSTREAM, linked = false;
    enum side side = upstream ? OUTPUTS : INPUTS;
    for (unsigned i = 0; i < op->counts[side]; i++) {
        const struct array *array = &op->arrays[side][i];
        if (!view_overlap(array, &watch->array) || !is_used(op, side, i) || is_hidden(watch, array))
            continue;
        if (view_other_buffers(array, &watch->array) ||
            (!watch->written && !sweep->reach->through_changes &&
             (upstream ? has_changed(sweep->reader, array, &watch->array)
                       : has_changed(sweep->reader, &watch->array, array)))) {
            watch->ended = true;
            break;
        }
        struct link link = {watch->op, op->id, upstream ? i : watch->position,
                            upstream ? watch->position : i};
        g_array_append_val(sweep->lineage.links, link);
        linked = true;
    }
    return linked;
}

static void note_writes(struct watch *watch, const struct op *op)
{
    for (unsigned i = 0; i < op->counts[OUTPUTS] && !watch->ended; i++) {
        const struct array *output = &op->arrays[OUTPUTS][i];
        if (!view_overlap(output, &watch->array) || is_hidden(watch, output))
            continue;
        if (!watch->written)
            watch->written = g_array_new(FALSE, FALSE, sizeof(struct array));
        g_array_append_val(watch->written, *output);
        watch->ended = view_other_buffers(output, &watch->array) || is_hidden(watch, &watch->array);
    }
}

static bool take_op(struct sweep *sweep, const struct op *op)
{
    guint known_links = sweep->lineage.links->len, watches = sweep->watches->len;
    int64_t level = INT64_MAX;
    for (guint i = 0; i < watches; i++) {
        struct watch *watch = &g_array_index(sweep->watches, struct watch, i);
        if (link_arrays(sweep, watch, op))
            level = MIN(level, watch->level + 1);
        note_writes(watch, op);
    }
    if (level < INT64_MAX && sweep->found++ == sweep->reach->ops) {
        g_array_set_size(sweep->lineage.links, known_links);
        sweep->lineage.cut = true;
        return false;
    }
    for (guint i = watches; i-- > 0;)
        if (g_array_index(sweep->watches, struct watch, i).ended)
            g_array_remove_index(sweep->watches, i);
    add_watches(sweep, op, level, NULL);
    if (level < INT64_MAX || sweep->watches->len != watches)
        merge_ranges(sweep);
    return sweep->watches->len > 0;
}

static bool take_operand(int64_t id, const struct array *array, void *data)
{
    struct sweep *sweep = data;
    struct range range = view_range(array);
    if (id == sweep->taken ||
        !bsearch(&range, sweep->ranges->data, sweep->ranges->len, sizeof range, by_overlap))
        return true;
    g_autoptr(Op) op = log_reader_op(sweep->reader, sweep->taken = id);
    return op && (op->thread->process != sweep->process || take_op(sweep, op));
}

struct lineage lineage_trace(struct log_reader *reader, const struct op *op,
                             const struct reach *reach)
{
    g_autoptr(GArray) watches = g_array_new(FALSE, FALSE, sizeof(struct watch));
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(struct range));
    g_array_set_clear_func(watches, watch_clear);
    struct sweep sweep = {reader, reach, op->thread->process, watches, ranges, op->id};
    sweep.lineage.links = g_array_new(FALSE, FALSE, sizeof(struct link));
    add_watches(&sweep, op, 0, reach->only);
    merge_ranges(&sweep);
    if (watches->len && reach->direction == UPSTREAM)
        survey_operands(reader, SURVEY_WRITES_BACKWARD, 0, op->id, take_operand, &sweep);
    else if (watches->len)
        survey_operands(reader, SURVEY_ADDRESSES, op->id, INT64_MAX, take_operand, &sweep);
    return sweep.lineage;
}

void lineage_clear(struct lineage *lineage)
{
    g_clear_pointer(&lineage->links, g_array_unref);
}
