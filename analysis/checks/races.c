/* Ops of two threads that overlap in time and in elements, where one of them writes. */
#include "analysis/checks/check.h"
#include "analysis/ops/overlap.h"
#include "analysis/ops/semantics.h"

/* Ids are given as ops begin, so of each thread only the latest op can still be running. */
struct running_op {
    struct op_header header;
    struct op *op; /* NULL until it is needed */
};

struct races {
    struct check *check;
    GArray *running;
};

static void running_op_clear(gpointer running)
{
    op_free(((struct running_op *)running)->op);
}

struct races *races_new(struct check *check)
{
    struct races races = {check, g_array_new(FALSE, FALSE, sizeof(struct running_op))};
    g_array_set_clear_func(races.running, running_op_clear);
    return g_memdup2(&races, sizeof races);
}

void races_free(struct races *races)
{
    g_array_unref(races->running);
    g_free(races);
}

static bool find_conflict(const struct op *writer, const struct op *other,
                          struct conflict *conflict)
{
    for (unsigned written = 0; written < writer->counts[OUTPUTS] && semantics_writes(writer);
         written++) {
        const struct array *output = &writer->arrays[OUTPUTS][written];
        for (enum side side = SIDES; side-- > INPUTS;) {
            for (unsigned i = 0; i < other->counts[side]; i++) {
                if ((side == INPUTS && semantics_reading(other, i) == IGNORES) ||
                    !view_overlap_closely(output, &other->arrays[side][i]))
                    continue;
                *conflict = (struct conflict){other->id, written, side, i};
                return true;
            }
        }
    }
    return false;
}

static bool summarise_indexes(struct log_reader *reader, const struct op *op,
                              struct content *indexes)
{
    enum op_indexing indexing = semantics_of(op->name)->indexing;
    return (indexing == INDEXING_ROWS || indexing == INDEXING_EMBEDDING) &&
           op->counts[INPUTS] > 1 && log_reader_content(reader, &op->arrays[INPUTS][1], indexes) &&
           indexes->summary.has_numbers;
}

/* An op that is given a whole table touches only the rows that its indexes name. */
static bool choose_other_rows(struct log_reader *reader, const struct op *a, const struct op *b)
{
    struct content x, y;
    return summarise_indexes(reader, a, &x) && summarise_indexes(reader, b, &y) &&
           view_same(a->arrays[INPUTS], b->arrays[INPUTS]) &&
           (x.summary.max < y.summary.min || y.summary.max < x.summary.min);
}

static guint hash_line(const struct op *op)
{
    return stack_headline(op->stack) ? frame_hash(stack_headline(op->stack)) : 0;
}

static void compare(struct check *check, struct running_op *earlier, struct running_op *later)
{
    const struct op *a = earlier->op =
        earlier->op ?: log_reader_op(check->reader, earlier->header.id);
    const struct op *b = later->op = later->op ?: log_reader_op(check->reader, later->header.id);
    struct warning warning = {.kind = WARNING_RACE, .trouble = TROUBLE_CONFLICT};
    const struct op *writer = !a || !b                                 ? NULL
                              : find_conflict(a, b, &warning.conflict) ? a
                              : find_conflict(b, a, &warning.conflict) ? b
                                                                       : NULL;
    if (!writer || choose_other_rows(check->reader, a, b))
        return;
    warning.op = writer->id;
    g_autofree char *key = g_strdup_printf("race %x %x", MIN(hash_line(a), hash_line(b)),
                                           MAX(hash_line(a), hash_line(b)));
    check_report_once(check, key, warning);
}

static bool ends_before(const struct op_header *op, const struct op_header *other)
{
    return (double)op->start_ns + (double)op->duration_ns <= (double)other->start_ns;
}

void check_races(struct races *races, const struct op_header *op)
{
    if (op->duration_ns == NO_TIME || semantics_of(op->name)->traits & TRAIT_SHARES)
        return;
    struct running_op now = {*op, NULL};
    for (guint i = races->running->len; i-- > 0;) {
        struct running_op *other = &g_array_index(races->running, struct running_op, i);
        if (other->header.thread == op->thread || ends_before(&other->header, op))
            g_array_remove_index_fast(races->running, i);
        else if (other->header.thread->process == op->thread->process &&
                 !ends_before(op, &other->header))
            compare(races->check, other, &now);
    }
    g_array_append_val(races->running, now);
}
