/* Leaks, and arrays that have outlived their memory. */
#include "analysis/checks/check.h"
#include "analysis/memory/usage.h"
#include "analysis/ops/semantics.h"

#include <inttypes.h>

/* Other threads take references to a shared array while an op runs, but not in most of its calls.
 */
#define MOST_CALLS 0.75
enum { CALLS_AMONG_THREADS = 8 };

/* The calls of one name and stack. */
struct leaving {
    struct references first;
    int64_t calls, leaving_calls;
};

struct leftovers {
    struct check *check;
    struct references next;
    bool has_next, has_threads;
    const struct thread *thread;
    GHashTable *lines;  /* of struct leaving, by check_key_of() */
    GHashTable *stacks; /* the same, by stack and name */
};

struct leftovers *leftovers_new(struct check *check)
{
    struct leftovers leftovers = {
        check, .lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .stacks = g_hash_table_new(NULL, NULL)};
    leftovers.has_next = log_reader_next_references(check->reader, 0, &leftovers.next);
    return g_memdup2(&leftovers, sizeof leftovers);
}

void check_leftovers(struct leftovers *leftovers, const struct op_header *header)
{
    struct log_reader *reader = leftovers->check->reader;
    leftovers->has_threads |= leftovers->thread && leftovers->thread != header->thread;
    leftovers->thread = header->thread;
    if (leftovers->has_next && leftovers->next.op < header->id)
        leftovers->has_next = log_reader_next_references(reader, header->id, &leftovers->next);
    gpointer place = GSIZE_TO_POINTER((uintptr_t)header->stack * 31 + (uintptr_t)header->name);
    struct leaving *line = g_hash_table_lookup(leftovers->stacks, place);
    bool leaves =
        leftovers->has_next && leftovers->next.op == header->id && header->status == OP_OK;
    g_autoptr(Op) op = leaves && !line ? log_reader_op(reader, header->id) : NULL;
    if (op) {
        g_autofree char *key = check_key_of(op, "");
        if (!(line = g_hash_table_lookup(leftovers->lines, key)))
            g_hash_table_insert(
                leftovers->lines, g_steal_pointer(&key),
                line = g_memdup2(&(struct leaving){.first = leftovers->next}, sizeof *line));
        g_hash_table_insert(leftovers->stacks, place, line);
    }
    if (line) {
        line->calls++;
        line->leaving_calls += leaves;
    }
}

void leftovers_finish(struct leftovers *leftovers)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, leftovers->lines);
    for (struct leaving *line; g_hash_table_iter_next(&each, NULL, (gpointer *)&line);)
        if ((double)line->leaving_calls >= MOST_CALLS * (double)line->calls &&
            (!leftovers->has_threads || line->first.side == OUTPUTS ||
             line->calls >= CALLS_AMONG_THREADS))
            check_add(leftovers->check,
                      (struct warning){WARNING_LEAK, TROUBLE_REFERENCES, line->first.op,
                                       line->leaving_calls - 1, .references = line->first});
    g_hash_table_unref(leftovers->lines);
    g_hash_table_unref(leftovers->stacks);
    g_free(leftovers);
}

/* The op that an allocation was made for is the next one, if that is on the same line. */
static int64_t op_of(struct log_reader *reader, const struct allocation *allocation)
{
    g_autoptr(Op) op = log_reader_op(reader, allocation->op);
    const struct frame *own = stack_headline(allocation->stack),
                       *other = op ? stack_headline(op->stack) : NULL;
    return own && other && frame_equal(own, other) ? op->id : NO_OP;
}

void check_leaks(struct check *check)
{
    g_autoptr(GPtrArray) usages = check_has_time(check) ? memory_usages(check->reader) : NULL;
    for (guint each = 0; usages && each < usages->len; each++) {
        const struct memory_usage *usage = usages->pdata[each];
        for (guint i = 0; i < usage->lines->len; i++) {
            const struct holding *line = &g_array_index(usage->lines, struct holding, i);
            const struct allocation *last = &line->last_survivor;
            if (holding_fate(usage, line) == FATE_LEAKED)
                check_add(check, (struct warning){
                                     WARNING_LEAK, TROUBLE_SURVIVORS, op_of(check->reader, last),
                                     .survivors = {last->kind, last->stack ? last->stack->id : 0,
                                                   line->survivors, line->survived_bytes}});
        }
    }
}

static const struct stale *first_used(const struct op *op, const GArray *all)
{
    for (guint i = 0; i < all->len; i++) {
        const struct stale *stale = &g_array_index(all, struct stale, i);
        if (stale->position < op->counts[stale->side] &&
            op->arrays[stale->side][stale->position].layout &&
            (stale->side == OUTPUTS || semantics_reading(op, stale->position) != IGNORES))
            return stale;
    }
    return NULL;
}

static guint hash_line(const struct stack *stack)
{
    return stack_headline(stack) ? frame_hash(stack_headline(stack)) : 0;
}

/* One call of the user's, such as fit(), hands one stale array to many ops: the first counts. */
void check_stale(struct check *check)
{
    g_autoptr(GHashTable) used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int64_t first = 0; first < INT64_MAX && check_has_time(check); first++) {
        g_autoptr(GArray) all = log_reader_next_stale(check->reader, first);
        if (!all)
            return;
        first = g_array_index(all, struct stale, 0).op;
        g_autoptr(Op) op = first < INT64_MAX ? log_reader_op(check->reader, first) : NULL;
        const struct stale *stale = op ? first_used(op, all) : NULL;
        if (!stale && first == INT64_MAX)
            return;
        const struct array *array = stale ? &op->arrays[stale->side][stale->position] : NULL;
        if (!array ||
            (!g_hash_table_add(used, g_strdup_printf("%" PRIx64 " %" PRIx64 " %x", array->identity,
                                                     array->buffer, hash_line(op->stack))) &&
             op->status != OP_CRASHED))
            continue;
        struct staleness found = {stale->side,
                                  stale->position,
                                  stale->is_reused,
                                  stale->made ? stale->made->id : 0,
                                  stale->ended ? stale->ended->id : 0,
                                  stale->is_copy};
        g_autofree char *key =
            g_strdup_printf("stale %s %x %x %d %d", op->name, hash_line(op->stack),
                            hash_line(stale->made), stale->is_reused, op->status == OP_CRASHED);
        check_report_once(
            check, key, (struct warning){WARNING_STALE, TROUBLE_STALE, op->id, .staleness = found});
    }
}
