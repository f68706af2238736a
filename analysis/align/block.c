#include "analysis/align/block.h"

#include "analysis/align/similarity.h"

/* Added for each neighbour that matches too, so that of equal pairings the unbroken one wins. */
enum { IN_CONTEXT = 1 };

struct cell {
    int score;
    int best; /* the total from here on */
    float apart;
};

/* The first and last op of the other run that has the same values as one. */
struct twins {
    bool exist;
    guint first, last;
};

struct table {
    const struct span *block;
    struct cell *cells;
    struct twins *twins[RUNS];
};

static struct cell *cell_at(const struct table *table, guint a, guint b)
{
    return &table->cells[(gsize)a * (table->block->counts[B] + 1) + b];
}

static bool same_key_at(const struct span *block, guint a, guint b)
{
    return a < block->counts[A] && b < block->counts[B] &&
           loaded(block->ops[A][a])->key == loaded(block->ops[B][b])->key;
}

static void add_twin(struct twins *twins, guint index)
{
    *twins = (struct twins){true, twins->exist ? twins->first : index, index};
}

/* Whether one run's ops with this key are the other's in some order. */
static bool are_permuted(const struct table *table, uint32_t key)
{
    guint counts[RUNS] = {0};
    for (int run = A; run < RUNS; run++) {
        for (guint i = 0; i < table->block->counts[run]; i++) {
            if (loaded(table->block->ops[run][i])->key != key)
                continue;
            if (!table->twins[run][i].exist)
                return false;
            counts[run]++;
        }
    }
    return counts[A] == counts[B];
}

/* Twins that merely lag, as after a dropped op, lie on opposite sides and leave an op over. */
static bool have_changed_places(const struct table *table, guint a, guint b, bool is_permuted)
{
    const struct twins *x = &table->twins[A][a], *y = &table->twins[B][b];
    return x->exist && y->exist &&
           (is_permuted || (x->last > b && y->last > a) || (x->first < b && y->first < a));
}

static void score_cells(struct table *table)
{
    const struct span *block = table->block;
    for (guint a = 0; a < block->counts[A]; a++) {
        const struct op *op = block->ops[A][a];
        for (guint b = 0; b < block->counts[B]; b++) {
            double apart;
            int score = op->name == block->ops[B][b]->name
                            ? similarity_score(op, block->ops[B][b], &apart)
                            : 0;
            if (!score)
                continue;
            score +=
                IN_CONTEXT * (same_key_at(block, a - 1, b - 1) + same_key_at(block, a + 1, b + 1));
            *cell_at(table, a, b) = (struct cell){.score = score, .apart = (float)apart};
            if (apart <= SURELY_NEAR && loaded(op)->is_telling && same_key_at(block, a, b)) {
                add_twin(&table->twins[A][a], b);
                add_twin(&table->twins[B][b], a);
            }
        }
    }
}

static void add_up(struct table *table)
{
    for (guint a = table->block->counts[A]; a-- > 0;) {
        bool is_permuted =
            table->twins[A][a].exist && are_permuted(table, loaded(table->block->ops[A][a])->key);
        for (guint b = table->block->counts[B]; b-- > 0;) {
            struct cell *cell = cell_at(table, a, b);
            if (cell->apart > SURELY_NEAR && have_changed_places(table, a, b, is_permuted))
                cell->score = 0;
            int skipping = MAX(cell_at(table, a + 1, b)->best, cell_at(table, a, b + 1)->best);
            cell->best = MAX(skipping, cell_at(table, a + 1, b + 1)->best + cell->score);
        }
    }
}

void block_align(const struct span *block, GArray *matches)
{
    guint rows = block->counts[A], columns = block->counts[B];
    g_autofree struct cell *cells = g_new0(struct cell, (gsize)(rows + 1) * (columns + 1));
    g_autofree struct twins *twins = g_new0(struct twins, rows + columns + 1);
    struct table table = {block, cells, {twins, twins + rows}};
    score_cells(&table);
    add_up(&table);
    g_array_set_size(matches, 0);
    for (guint a = 0, b = 0; a < rows && b < columns;) {
        const struct cell *cell = cell_at(&table, a, b);
        if (cell->score && cell->best == cell_at(&table, a + 1, b + 1)->best + cell->score)
            g_array_append_vals(matches, &(struct match){{a++, b++}, cell->apart}, 1);
        else if (cell->best == cell_at(&table, a + 1, b)->best)
            a++;
        else
            b++;
    }
}
