#include "analysis/compare/parts.h"

#include <xxhash.h>

struct finder {
    GArray *parts;
    GHashTable *numbers; /* of parts, from 1, by a hash of their test */
    bool by_test;
    int run;
    struct log_reader *reader;
    GArray *last; /* the ranges that the latest op went into */
};

static void part_clear(gpointer data)
{
    struct part *part = data;
    g_array_unref(part->ranges[A]);
    g_array_unref(part->ranges[B]);
}

static struct part *part_of(struct finder *finder, const struct test *test)
{
    struct part part = {.test = test ? test->name : NULL,
                        .repetition = test ? test->repetition : 0};
    gpointer key = GSIZE_TO_POINTER(XXH3_64bits(&part, offsetof(struct part, ranges)));
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(finder->numbers, key));
    if (!number) {
        for (int run = A; run < RUNS; run++)
            part.ranges[run] = g_array_new(FALSE, FALSE, sizeof(struct id_range));
        number = g_array_append_val(finder->parts, part)->len;
        g_hash_table_insert(finder->numbers, key, GUINT_TO_POINTER(number));
    }
    return &g_array_index(finder->parts, struct part, number - 1);
}

/* A range goes on over ids that the log lacks, so that their loss is seen. */
static bool add_op(const struct op_header *op, void *data)
{
    struct finder *finder = data;
    GArray *ranges = part_of(finder, finder->by_test ? op->test : NULL)->ranges[finder->run];
    struct id_range *last =
        ranges == finder->last ? &g_array_index(ranges, struct id_range, ranges->len - 1) : NULL;
    if (last &&
        (last->last + 1 == op->id || scan_next_op(finder->reader, last->last + 1) == op->id))
        last->last = op->id;
    else
        g_array_append_vals(ranges, &(struct id_range){op->id, op->id}, 1);
    finder->last = ranges;
    return true;
}

GArray *parts_find(struct loaded_run *const runs[RUNS], const struct filter *const only[RUNS])
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    /* Chosen parts may well be of two tests. */
    struct finder finder = {.parts = g_array_new(FALSE, FALSE, sizeof(struct part)),
                            .numbers = numbers,
                            .by_test = !only[A] && !only[B] &&
                                       log_reader_has_tests(runs[A]->reader) &&
                                       log_reader_has_tests(runs[B]->reader)};
    g_array_set_clear_func(finder.parts, part_clear);
    for (int run = A; run < RUNS; run++) {
        GArray *outside = part_of(&finder, NULL)->ranges[run];
        finder.run = run;
        finder.reader = runs[run]->reader;
        if (only[run] || finder.by_test)
            filter_ops(only[run] ?: &FILTER_ALL, finder.reader, add_op, &finder);
        else
            g_array_append_vals(outside, &(struct id_range){0, INT64_MAX}, 1);
    }
    return finder.parts;
}
