#include "analysis/query/totals.h"

#include <string.h>
#include <xxhash.h>

struct key {
    uint64_t words[4];
};

/* Tallies, and the way to one from its key. */
struct book {
    GArray *tallies;
    GHashTable *indexes; /* plus 1 */
};

static guint key_hash(gconstpointer key)
{
    return (guint)XXH3_64bits(key, sizeof(struct key));
}

static gboolean key_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(struct key)) == 0;
}

static struct book book_new(void)
{
    return (struct book){g_array_new(FALSE, TRUE, sizeof(struct total)),
                         g_hash_table_new_full(key_hash, key_equal, g_free, NULL)};
}

static void book_add(struct book *book, struct key key, const struct total *more)
{
    guint index = GPOINTER_TO_UINT(g_hash_table_lookup(book->indexes, &key));
    if (!index) {
        index = g_array_set_size(book->tallies, book->tallies->len + 1)->len;
        g_hash_table_insert(book->indexes, g_memdup2(&key, sizeof key), GUINT_TO_POINTER(index));
    }
    total_add(&g_array_index(book->tallies, struct total, index - 1), more);
}

static GArray *book_close(struct book *book)
{
    g_hash_table_unref(book->indexes);
    return book->tallies;
}

void total_add(struct total *sum, const struct total *more)
{
    if (!sum->ops || more->first.id < sum->first.id)
        sum->first = more->first;
    if (!sum->ops || more->longest_ns > sum->longest_ns) {
        sum->longest_ns = more->longest_ns;
        sum->slowest = more->slowest;
    }
    sum->ops += more->ops;
    sum->troubled += more->troubled;
    sum->total_ns += MIN(more->total_ns, INT64_MAX - sum->total_ns);
}

static struct total total_of(const struct op_header *op)
{
    int64_t ns = MAX(op->duration_ns, 0);
    return (struct total){*op, 1, op->status != OP_OK, ns, ns, op->id};
}

static bool count_op(const struct op_header *op, void *book)
{
    struct total one = total_of(op);
    book_add(book,
             (struct key){{(uintptr_t)op->name, (uintptr_t)op->stack, (uintptr_t)op->thread,
                           (uintptr_t)op->scope}},
             &one);
    return true;
}

GArray *total_ops(struct log_reader *reader, const struct filter *filter)
{
    struct book book = book_new();
    filter_ops(filter, reader, count_op, &book);
    return book_close(&book);
}

static struct key frame_key(const struct frame *frame)
{
    return frame ? (struct key){{(uintptr_t)frame->class_name, (uintptr_t)frame->method,
                                 (uintptr_t)frame->file, frame->line}}
                 : (struct key){0};
}

static struct key key_of(const struct op_header *op, enum total_key key)
{
    switch (key) {
    case TOTAL_NAME:
        return (struct key){{(uintptr_t)op->name}};
    case TOTAL_SITE:
        return frame_key(stack_site(op->stack));
    case TOTAL_LINE:
        return frame_key(stack_headline(op->stack));
    case TOTAL_THREAD:
        return (struct key){{(uintptr_t)op->thread}};
    case TOTAL_LAYER:
        return (struct key){{(uintptr_t)op->scope->layer, (uintptr_t)op->scope->layer_type,
                             op->scope->layer_index}};
    case TOTAL_VARIABLE:
        return (struct key){{(uintptr_t)op->scope->variable}};
    case TOTAL_PHASE:
        return (struct key){{op->scope->phase}};
    case TOTAL_ITERATION:
        return (struct key){{op->iteration}};
    case TOTAL_TEST:
        return (struct key){{(uintptr_t)op->test->name, op->test->repetition}};
    default:
        return (struct key){{(uintptr_t)op->name, (uintptr_t)op->stack}};
    }
}

static bool has_key(const struct op_header *op, enum total_key key)
{
    switch (key) {
    case TOTAL_LAYER:
        return scope_has_layer(op->scope);
    case TOTAL_VARIABLE:
        return scope_variable(op->scope);
    case TOTAL_PHASE:
        return op->scope && op->scope->phase != PHASE_UNKNOWN;
    case TOTAL_ITERATION:
        return op->iteration != NO_ITERATION;
    case TOTAL_TEST:
        return op->test;
    default:
        return true;
    }
}

struct keying {
    struct book book;
    enum total_key key;
    int64_t left_out;
};

static bool count_by_key(const struct op_header *op, void *data)
{
    struct keying *keying = data;
    struct total one = total_of(op);
    if (has_key(op, keying->key))
        book_add(&keying->book, key_of(op, keying->key), &one);
    else
        keying->left_out++;
    return true;
}

GArray *total_ops_by(struct log_reader *reader, const struct filter *filter, enum total_key key,
                     int64_t *left_out)
{
    struct keying keying = {book_new(), key, 0};
    filter_ops(filter, reader, count_by_key, &keying);
    *left_out = keying.left_out;
    return book_close(&keying.book);
}

GArray *total_by(const GArray *tallies, enum total_key key)
{
    struct book book = book_new();
    for (guint i = 0; i < tallies->len; i++) {
        const struct total *total = &g_array_index(tallies, struct total, i);
        if (has_key(&total->first, key))
            book_add(&book, key_of(&total->first, key), total);
    }
    return book_close(&book);
}

struct total total_sum(const GArray *tallies)
{
    struct total sum = {0};
    for (guint i = 0; i < tallies->len; i++)
        total_add(&sum, &g_array_index(tallies, struct total, i));
    return sum;
}

int64_t total_count_sites(const GArray *tallies)
{
    g_autoptr(GArray) sites = total_by(tallies, TOTAL_SITE);
    int64_t count = 0;
    for (guint i = 0; i < sites->len; i++)
        count += stack_site(g_array_index(sites, struct total, i).first.stack) != NULL;
    return count;
}

gint total_compare_time(gconstpointer a, gconstpointer b)
{
    const struct total *x = a, *y = b;
    return (x->total_ns < y->total_ns) - (x->total_ns > y->total_ns);
}

struct shaping {
    struct log_reader *reader;
    struct book book;
    int64_t ops_left;
    bool by_stack;
};

static uint64_t hash_shapes(const struct op *op)
{
    uint64_t hash = op->counts[INPUTS];
    for (enum side side = INPUTS; side < SIDES; side++) {
        for (unsigned i = 0; i < op->counts[side]; i++) {
            const struct layout *layout = op->arrays[side][i].layout;
            const struct dtype *dtype = layout ? layout->dtype : NULL;
            hash = XXH3_64bits_withSeed(layout ? layout->shape : NULL,
                                        layout ? layout->rank * sizeof layout->shape[0] : 0,
                                        hash + (uintptr_t)dtype);
        }
    }
    return hash;
}

static bool count_shapes(const struct op_header *op_header, void *data)
{
    struct shaping *shaping = data;
    g_autoptr(Op) op = log_reader_op(shaping->reader, op_header->id);
    if (!op)
        return false;
    struct total one = total_of(op_header);
    uintptr_t stack = shaping->by_stack ? (uintptr_t)op->stack : 0;
    book_add(&shaping->book, (struct key){{(uintptr_t)op->name, stack, hash_shapes(op)}}, &one);
    return --shaping->ops_left > 0;
}

GArray *total_shapes(struct log_reader *reader, const struct filter *filter, int64_t most_ops,
                     bool by_stack)
{
    struct shaping shaping = {reader, book_new(), most_ops, by_stack};
    filter_ops(filter, reader, count_shapes, &shaping);
    return book_close(&shaping.book);
}
