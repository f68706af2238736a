#include "analysis/align/anchors.h"

#include "analysis/align/similarity.h"
#include "analysis/align/value_index.h"

enum {
    MOST_TRIED = 32, /* shifts, at one place */
    SMALL_SHIFT = 64,
    OPENING = 16, /* ops of one thread that are looked for by their paths in the other */
    PATH_RUN = 6, /* ops in a row that must match then */
};

struct anchor {
    guint at[RUNS];
};

struct anchors {
    struct span threads;
    GArray *list;     /* of struct anchor, in A's order; made when first needed */
    guint next;       /* in that */
    guint idle_until; /* in A: paths were looked for in vain, at the cost of getting this far */
};

struct anchors *anchors_new(const struct span *threads)
{
    return g_memdup2(&(struct anchors){.threads = *threads}, sizeof(struct anchors));
}

void anchors_free(struct anchors *anchors)
{
    g_clear_pointer(&anchors->list, g_array_unref);
    g_free(anchors);
}

static GArray *list_anchors(const struct span *threads)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(struct anchor));
    struct value_index *index = value_index_new(threads->ops[B], threads->counts[B]);
    g_autofree guint8 *claims = g_new0(guint8, threads->counts[B] + 1);
    for (guint a = 0; a < threads->counts[A]; a++) {
        bool is_only = false;
        const struct op *op = threads->ops[A][a];
        guint b = loaded(op)->is_telling ? value_index_find(index, op, SURELY_NEAR, &is_only) : 0;
        if (is_only) {
            g_array_append_vals(list, &(struct anchor){{a, b}}, 1);
            claims[b] = MIN(claims[b] + 1, 2);
        }
    }
    value_index_free(index);
    guint kept = 0;
    for (guint i = 0; i < list->len; i++)
        if (claims[g_array_index(list, struct anchor, i).at[B]] == 1)
            g_array_index(list, struct anchor, kept++) = g_array_index(list, struct anchor, i);
    return g_array_set_size(list, kept);
}

static int64_t shift_of(const guint at[RUNS])
{
    return (int64_t)at[A] - at[B];
}

/* How many anchors follow one, itself included, before their shift changes by more than a little.
 */
static int64_t support_of(const GArray *list, guint first, int64_t enough)
{
    const struct anchor *all = &g_array_index(list, struct anchor, first);
    int64_t count = 1;
    while (count < enough && first + count < list->len && all[count].at[B] > all[count - 1].at[B] &&
           ABS(shift_of(all[count].at) - shift_of(all[count - 1].at)) < SMALL_SHIFT)
        count++;
    return count;
}

/*
 * The ops that a jump skips could have paired by their paths, as shuffled batches do. So it must
 * gain as much, or else only skip what one thread has more of anyway.
 */
static bool is_worth(const struct anchors *anchors, guint index, int64_t shift, int64_t surplus)
{
    int64_t needed = shift * surplus > 0 && ABS(shift) <= ABS(surplus) ? 1 : ABS(shift) / 4 + 2;
    return support_of(anchors->list, index, needed) >= needed;
}

bool anchors_by_values(struct anchors *anchors, const guint from[RUNS], guint to[RUNS])
{
    const GArray *list = anchors->list = anchors->list ?: list_anchors(&anchors->threads);
    const struct anchor *all = (const struct anchor *)list->data;
    while (anchors->next < list->len && all[anchors->next].at[A] < from[A])
        anchors->next++;
    int64_t surplus = shift_of(anchors->threads.counts) - shift_of(from), tried_shift = 0;
    for (guint i = anchors->next, tried = 0; i < list->len && tried < MOST_TRIED; i++) {
        int64_t shift = shift_of(all[i].at) - shift_of(from);
        if (shift == 0)
            return false;
        tried += shift != tried_shift;
        if (shift != tried_shift && all[i].at[B] >= from[B] &&
            is_worth(anchors, i, shift, surplus)) {
            memcpy(to, all[i].at, sizeof all[i].at);
            return true;
        }
        tried_shift = shift;
    }
    return false;
}

static bool paths_match(const struct span *threads, guint a, guint b)
{
    for (guint i = 0; i < PATH_RUN; i++)
        if (a + i >= threads->counts[A] || b + i >= threads->counts[B] ||
            loaded(threads->ops[A][a + i])->path != loaded(threads->ops[B][b + i])->path)
            return false;
    return true;
}

bool anchors_by_path(struct anchors *anchors, const guint from[RUNS], guint to[RUNS])
{
    const struct span *threads = &anchors->threads;
    guint longest = MAX(threads->counts[A] - from[A], threads->counts[B] - from[B]);
    for (guint far = 0; from[A] >= anchors->idle_until && far < longest; far++) {
        for (guint near = 0; near < 2 * OPENING; near++) {
            int run = near % 2 ? A : B;
            to[run] = from[run] + far;
            to[!run] = from[!run] + near / 2;
            if (paths_match(threads, to[A], to[B]))
                return far > OPENING;
        }
    }
    anchors->idle_until = MAX(anchors->idle_until, from[A] + longest / OPENING);
    return false;
}
