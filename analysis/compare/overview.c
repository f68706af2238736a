#include "analysis/compare/overview.h"

#include "analysis/compare/op_totals.h"

/* Past this many, stretches with new ops are counted with the last. */
enum { MOST_RESTRUCTURINGS = 4096, MOST_NAMES = 1024 };

static void restructuring_clear(gpointer data)
{
    struct restructuring *restructuring = data;
    g_ptr_array_unref(restructuring->names[A]);
    g_ptr_array_unref(restructuring->names[B]);
}

struct overview *overview_new(guint most_rows)
{
    struct overview overview = {
        .restructurings = g_array_new(FALSE, FALSE, sizeof(struct restructuring)),
        .streams = g_array_new(FALSE, FALSE, sizeof(struct stream)),
        .totals = {op_totals_new(), op_totals_new()},
        .rows = g_array_new(FALSE, FALSE, sizeof(struct row)),
        .steps_a_row = 1,
        .most_rows = most_rows,
        .restructuring_numbers = g_hash_table_new(NULL, NULL),
        .stream_numbers = g_hash_table_new(NULL, NULL),
    };
    g_array_set_clear_func(overview.restructurings, restructuring_clear);
    return g_memdup2(&overview, sizeof overview);
}

void overview_free(struct overview *overview)
{
    g_array_unref(overview->restructurings);
    g_array_unref(overview->streams);
    g_array_unref(overview->rows);
    g_hash_table_unref(overview->totals[A]);
    g_hash_table_unref(overview->totals[B]);
    g_hash_table_unref(overview->restructuring_numbers);
    g_hash_table_unref(overview->stream_numbers);
    g_free(overview);
}

static struct restructuring restructuring_of(const struct step *steps, guint count)
{
    struct restructuring made = {.first_ids = {NO_OP, NO_OP},
                                 .names = {g_ptr_array_new(), g_ptr_array_new()}};
    for (const struct step *step = steps; step < steps + count; step++) {
        int run = step->ops[A] ? A : B;
        made.first_ids[run] = made.ops[run]++ ? made.first_ids[run] : step->ops[run]->id;
        if (made.names[run]->len < MOST_NAMES)
            g_ptr_array_add(made.names[run], (gpointer)step->ops[run]->name);
    }
    return made;
}

static void add_stretch(struct overview *overview, const struct step *steps, guint count)
{
    gsize names = 0;
    for (const struct step *step = steps; step < steps + count; step++)
        names = names * 0x9e3779b97f4a7c15 + (gsize)step_op(step)->name * 2 + !step->ops[A];
    GArray *list = overview->restructurings;
    guint number = GPOINTER_TO_UINT(
        g_hash_table_lookup(overview->restructuring_numbers, GSIZE_TO_POINTER(names)));
    if (!number && list->len < MOST_RESTRUCTURINGS) {
        struct restructuring made = restructuring_of(steps, count);
        g_hash_table_insert(overview->restructuring_numbers, GSIZE_TO_POINTER(names),
                            GUINT_TO_POINTER(g_array_append_val(list, made)->len));
    }
    g_array_index(list, struct restructuring, (number ?: list->len) - 1).count++;
}

static struct stream *stream_of(struct overview *overview, const struct thread *const threads[RUNS])
{
    gpointer key = GSIZE_TO_POINTER((gsize)(threads[A] ? threads[A]->id + 1 : 0) << 32 ^
                                    (gsize)(threads[B] ? threads[B]->id + 1 : 0));
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(overview->stream_numbers, key));
    if (!number) {
        struct stream made = {.threads = {threads[A], threads[B]}};
        number = g_array_append_val(overview->streams, made)->len;
        g_hash_table_insert(overview->stream_numbers, key, GUINT_TO_POINTER(number));
    }
    return &g_array_index(overview->streams, struct stream, number - 1);
}

static void count_in_stream(struct stream *stream, int run, int64_t id)
{
    stream->first_ids[run] = stream->ops[run]++ ? MIN(stream->first_ids[run], id) : id;
    stream->last_ids[run] = MAX(stream->last_ids[run], id);
}

static struct row row_of(const struct step *step)
{
    return (struct row){
        {step->ops[A] ? step->ops[A]->id : NO_OP, step->ops[B] ? step->ops[B]->id : NO_OP},
        step->error,
        .moved = step->moved};
}

static void add_row(struct overview *overview, struct row row)
{
    GArray *rows = overview->rows;
    struct row *all = (struct row *)rows->data;
    if (overview->steps % overview->steps_a_row) {
        if (row.error > all[rows->len - 1].error)
            all[rows->len - 1] = row;
        return;
    }
    if (rows->len == overview->most_rows) {
        for (gsize i = 0; i < rows->len / 2; i++)
            all[i] = all[2 * i + (all[2 * i + 1].error > all[2 * i].error)];
        g_array_set_size(rows, rows->len / 2);
        overview->steps_a_row *= 2;
    }
    g_array_append_val(rows, row);
}

void overview_add(struct overview *overview, const struct alignment *alignment)
{
    struct stream *stream = NULL;
    for (guint i = 0; i < alignment->settled; i++, overview->steps++) {
        const struct step *step = alignment_step(alignment, i);
        const struct stretch *stretch = alignment_stretch_of(alignment, step_op(step));
        if (stretch && stretch->first == i && !stretch_is_lost(alignment, stretch))
            add_stretch(overview, step, stretch->count);
        const struct thread *threads[RUNS];
        for (int run = A; run < RUNS; run++)
            threads[run] = stretch ? stretch->threads[run] : step->ops[run]->thread;
        if (!stream || memcmp(stream->threads, threads, sizeof threads) != 0)
            stream = stream_of(overview, threads);
        for (int run = A; run < RUNS; run++) {
            if (!step->ops[run])
                continue;
            count_in_stream(stream, run, step->ops[run]->id);
            op_totals_add(overview->totals[run], step->ops[run], step->ops[!run]);
        }
        if (overview->most_rows)
            add_row(overview, row_of(step));
    }
}

int64_t overview_row_of(struct overview *overview, int run, const struct op *op)
{
    struct row *all = (struct row *)overview->rows->data, *nearest = NULL;
    for (struct row *row = all; row < all + overview->rows->len; row++) {
        if (row->ids[run] == op->id) {
            nearest = row;
            break;
        }
        if (row->ids[run] != NO_OP && !row->is_marked &&
            (!nearest || llabs(row->ids[run] - op->id) < llabs(nearest->ids[run] - op->id)))
            nearest = row;
    }
    if (!nearest)
        return -1;
    *nearest = row_of(step_of(op));
    nearest->is_marked = true;
    return nearest - all;
}
