#include "analysis/judge/counterparts.h"

#include <math.h>

/* Results that are looked at on each side of a norm, and that are handed out. */
enum { MOST_TRIED = 64, MOST_FOUND = 8 };

struct entry {
    int64_t length;
    double norm;
    const struct op *op;
    unsigned position;
    guint skip; /* 0, or once it is taken, how many from here on are */
};

/* Those of ops with no partner, and those of pairs: each by length, norm and id. */
struct index {
    GArray *lists[2];
};

struct counterparts {
    const struct alignment *alignment;
    struct index indexes[RUNS]; /* made when first needed */
    GHashTable *threads;        /* those that go together, and with NULL those that are alone */
};

static gpointer key_of(const struct thread *a, const struct thread *b)
{
    return GSIZE_TO_POINTER((gsize)(a ? a->id + 1 : 0) << 32 ^ (gsize)(b ? b->id + 1 : 0));
}

struct counterparts *counterparts_new(const struct alignment *alignment)
{
    struct counterparts *counterparts = g_new0(struct counterparts, 1);
    counterparts->alignment = alignment;
    counterparts->threads = g_hash_table_new(NULL, NULL);
    return counterparts;
}

void counterparts_free(struct counterparts *counterparts)
{
    for (int run = A; run < RUNS; run++)
        for (int paired = 0; paired < 2; paired++)
            g_clear_pointer(&counterparts->indexes[run].lists[paired], g_array_unref);
    g_hash_table_unref(counterparts->threads);
    g_free(counterparts);
}

static int in_order(gconstpointer first, gconstpointer second)
{
    const struct entry *a = first, *b = second;
    int64_t x = a->op ? a->op->id : NO_OP, y = b->op ? b->op->id : NO_OP;
    return (a->length > b->length) - (a->length < b->length)
               ?: (a->norm > b->norm) - (a->norm < b->norm)
               ?: (x > y) - (x < y) ?: (a->position > b->position) - (a->position < b->position);
}

static GArray *list_of(struct counterparts *counterparts, int run, bool paired)
{
    GArray **list = &counterparts->indexes[run].lists[paired];
    if (*list)
        return *list;
    *list = g_array_new(FALSE, FALSE, sizeof(struct entry));
    const GArray *steps = counterparts->alignment->steps;
    for (guint i = 0; i < steps->len; i++) {
        const struct step *step = &g_array_index(steps, struct step, i);
        const struct op *op = step_is_pair(step) == paired ? step->ops[run] : NULL;
        for (unsigned position = 0; op && position < op->counts[OUTPUTS]; position++) {
            const struct array *array = &op->arrays[OUTPUTS][position];
            const struct fingerprint *known = array->fingerprint;
            if (known && array->layout)
                g_array_append_vals(
                    *list, &(struct entry){array->layout->length, known->l2, op, position, 0}, 1);
        }
    }
    g_array_sort(*list, in_order);
    return *list;
}

static guint first_from(const GArray *list, const struct entry *key)
{
    guint low = 0;
    for (guint high = list->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (in_order(&g_array_index(list, struct entry, middle), key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Equal results are taken in order, so those that are taken lie together. */
static guint skip_taken(GArray *list, guint first)
{
    struct entry *all = (struct entry *)list->data;
    guint next = first;
    while (next < list->len && all[next].skip)
        next += all[next].skip;
    if (next > first)
        all[first].skip = next - first;
    return next;
}

static void list_threads(struct counterparts *counterparts)
{
    const struct alignment *alignment = counterparts->alignment;
    for (guint i = 0; i < alignment->steps->len; i++) {
        const struct step *step = alignment_step(alignment, i);
        const struct stretch *stretch = alignment_stretch_of(alignment, step_op(step));
        g_hash_table_add(counterparts->threads,
                         stretch ? key_of(stretch->threads[A], stretch->threads[B])
                                 : key_of(step->ops[A]->thread, step->ops[B]->thread));
    }
}

static bool go_together(const struct counterparts *counterparts, int run, const struct op *own,
                        const struct op *other)
{
    const struct thread *a = (run == A ? own : other)->thread,
                        *b = (run == A ? other : own)->thread;
    return g_hash_table_contains(counterparts->threads, key_of(a, b)) ||
           g_hash_table_contains(counterparts->threads, key_of(a, NULL)) ||
           g_hash_table_contains(counterparts->threads, key_of(NULL, b));
}

static void find_in(struct counterparts *counterparts, GArray *list, int run,
                    struct operand_ref result, double allowed, GArray *found)
{
    const struct array *array = ref_array(result);
    struct entry key = {.length = array->layout->length, .norm = array->fingerprint->l2};
    const struct entry *all = (const struct entry *)list->data;
    guint below = first_from(list, &key), above = below, most = found->len + MOST_FOUND;
    for (int tried = 0; tried < 2 * MOST_TRIED && found->len < most; tried++) {
        above = skip_taken(list, above);
        double up =
            above < list->len && all[above].length == key.length ? all[above].norm - key.norm : NAN;
        double down =
            below && all[below - 1].length == key.length ? key.norm - all[below - 1].norm : NAN;
        if (!(fmin(up, down) <= allowed))
            break;
        const struct entry *entry = fmin(up, down) == up ? &all[above++] : &all[--below];
        struct operand_ref other = {entry->op, OUTPUTS, entry->position};
        if (!entry->skip && ref_array(other)->layout->dtype == array->layout->dtype &&
            go_together(counterparts, run, result.op, entry->op))
            g_array_append_val(found, other);
    }
}

void counterparts_find(struct counterparts *counterparts, int run, struct operand_ref result,
                       double allowed, GArray *found)
{
    g_array_set_size(found, 0);
    if (!g_hash_table_size(counterparts->threads))
        list_threads(counterparts);
    for (int paired = 0; paired < 2; paired++)
        find_in(counterparts, list_of(counterparts, !run, paired), run, result, allowed, found);
}

void counterparts_take(struct counterparts *counterparts, int run, struct operand_ref result)
{
    const struct array *array = ref_array(result);
    GArray *list = list_of(counterparts, run, false);
    struct entry key = {array->layout->length, array->fingerprint->l2, result.op, result.position,
                        0};
    guint index = first_from(list, &key);
    if (index < list->len && !in_order(&g_array_index(list, struct entry, index), &key))
        g_array_index(list, struct entry, index).skip =
            g_array_index(list, struct entry, index).skip ?: 1;
}
