#include "analysis/query/nearest.h"

#include <math.h>

enum {
    /* A shortlist has about this many elements in all, within these numbers of arrays. */
    SHORTLIST_ELEMENTS = 1 << 25,
    SHORTEST_LIST = 32,
    LONGEST_LIST = 1024,
    /* No estimate is taken to be too high by more than this factor. */
    ESTIMATE_SLACK = 4,
    RECENT_ARRAYS = 1 << 16,
};

#define USUAL_TOLERANCE 1e-3
#define TOLERATED_EPSILONS 4
/* Summaries of the same elements in another order differ by less. */
#define SUMMING_ERROR 1e-12

/* A given array in one arrangement. */
struct variant {
    struct arrangement arrangement;
    struct summary summary;
    struct hash hash;
    guint number;
};

struct candidate {
    double estimate;
    int64_t op, content;
    const struct layout *layout;
    const struct variant *variant;
};

/* The search for one given array. */
struct search {
    struct nearest *nearest;
    GHashTable *variants; /* by the bytes of their arrangements */
    GArray *shortlist;    /* of struct candidate */
    guint room;
    double cutoff; /* what an estimate must be below, to get on the list */
    bool is_over;  /* an array has the very same bits, so nothing later can be nearer */
};

/* The variants of a given array that may be an array of some layout. */
struct fit {
    struct search *search;
    GPtrArray *variants;
};

struct op_range {
    int64_t first, last;
};

struct pass {
    struct log_reader *reader;
    struct search *searches;
    size_t count;
    GHashTable *fits; /* arrays of struct fit, by layout */
    GArray *ranges;   /* of struct op_range: the ops that pass the filter */
    guint range;
    bool saw_summary;
    /* Most arrays occur again soon, as inputs. Those that this forgets only cost time. */
    struct seen {
        const struct layout *layout;
        int64_t content;
    } recent[RECENT_ARRAYS];
};

/* Returns the memory behind *arranged, or NULL if that is the given array's own. */
static void *arrange(const struct nearest *nearest, const struct arrangement *arrangement,
                     struct elements *arranged)
{
    *arranged = *nearest->elements;
    if (!arrangement_moves(arrangement))
        return NULL;
    uint8_t *data = g_malloc(arranged->bytes);
    arrangement_apply(arrangement, nearest->elements, data);
    arranged->data = data;
    return data;
}

static struct variant *variant_of(struct search *search, const struct arrangement *arrangement)
{
    g_autoptr(GBytes) key = g_bytes_new(arrangement, sizeof *arrangement);
    struct variant *variant = g_hash_table_lookup(search->variants, key);
    if (variant)
        return variant;
    struct elements elements;
    void *data = arrange(search->nearest, arrangement, &elements);
    variant = g_new(struct variant, 1);
    *variant = (struct variant){*arrangement, summary_of(&elements), hash_of(&elements),
                                g_hash_table_size(search->variants)};
    g_free(data);
    g_hash_table_insert(search->variants, g_steal_pointer(&key), variant);
    return variant;
}

static void fit_clear(gpointer fit)
{
    g_ptr_array_unref(((struct fit *)fit)->variants);
}

static const GArray *fits_of(struct pass *pass, const struct layout *layout)
{
    GArray *fits = g_hash_table_lookup(pass->fits, layout);
    if (fits)
        return fits;
    fits = g_array_new(FALSE, FALSE, sizeof(struct fit));
    g_array_set_clear_func(fits, fit_clear);
    for (struct search *search = pass->searches; search < pass->searches + pass->count; search++) {
        if (search->nearest->layout->length != layout->length || !layout->dtype->widen)
            continue;
        g_autoptr(GArray) ways = arrangements_between(search->nearest->layout, layout);
        struct fit fit = {search, g_ptr_array_new()};
        for (guint i = 0; i < ways->len; i++)
            g_ptr_array_add(fit.variants,
                            variant_of(search, &g_array_index(ways, struct arrangement, i)));
        g_array_append_val(fits, fit);
    }
    g_hash_table_insert(pass->fits, (gpointer)layout, fits);
    return fits;
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static gint likeliest_first(gconstpointer first, gconstpointer second)
{
    const struct candidate *a = first, *b = second;
    int order = ORDER(a->estimate, b->estimate);
    order = order ?: ORDER(a->content, b->content);
    order = order ?: ORDER(a->variant->number, b->variant->number);
    return order ?: ORDER(a->op, b->op);
}

/* Sorts the list, drops the later occurrences of each array, and cuts it to size. */
static void trim(struct search *search)
{
    g_array_sort(search->shortlist, likeliest_first);
    struct candidate *list = (struct candidate *)search->shortlist->data;
    guint kept = 0;
    for (guint i = 0; i < search->shortlist->len && kept < search->room; i++)
        if (!kept || list[i].content != list[kept - 1].content ||
            list[i].variant != list[kept - 1].variant)
            list[kept++] = list[i];
    g_array_set_size(search->shortlist, kept);
    if (kept == search->room)
        search->cutoff = MIN(search->cutoff, list[kept - 1].estimate);
}

static bool has_same_bits(const struct search *search, const struct candidate *candidate,
                          const struct content *content)
{
    return candidate->layout->dtype == search->nearest->elements->dtype &&
           hash_equal(&candidate->variant->hash, &content->hash);
}

static void consider(const struct fit *fit, int64_t op, const struct array *array,
                     const struct content *content)
{
    struct search *search = fit->search;
    int64_t length = array->layout->length;
    const struct variant *const *variants = (const struct variant *const *)fit->variants->pdata;
    if (closeness_bound(&variants[0]->summary, &content->summary, length) >
        search->cutoff + SUMMING_ERROR)
        return;
    for (guint i = 0; i < fit->variants->len && !search->is_over; i++) {
        struct candidate candidate = {
            closeness_estimate(&variants[i]->summary, &content->summary, length), op,
            array->content, array->layout, variants[i]};
        search->is_over = has_same_bits(search, &candidate, content);
        if (search->is_over)
            g_array_set_size(search->shortlist, 0);
        else if (candidate.estimate >= search->cutoff)
            continue;
        g_array_append_val(search->shortlist, candidate);
        if (search->shortlist->len >= 2 * search->room)
            trim(search);
    }
}

static bool take_op(const struct op_header *op, void *data)
{
    GArray *ranges = data;
    struct op_range *latest =
        ranges->len ? &g_array_index(ranges, struct op_range, ranges->len - 1) : NULL;
    if (latest && latest->last == op->id - 1)
        latest->last = op->id;
    else
        g_array_append_vals(ranges, &(struct op_range){op->id, op->id}, 1);
    return true;
}

static bool take_operand(int64_t op, const struct array *array, void *data)
{
    struct pass *pass = data;
    const struct op_range *ranges = (const struct op_range *)pass->ranges->data;
    while (pass->range + 1 < pass->ranges->len && ranges[pass->range].last < op)
        pass->range++;
    if (op < ranges[pass->range].first)
        return true;
    pass->saw_summary |= array->content != 0;
    const GArray *fits = fits_of(pass, array->layout);
    struct seen *seen = &pass->recent[(uint64_t)array->content % RECENT_ARRAYS];
    if (!fits->len || (seen->content == array->content && seen->layout == array->layout))
        return true;
    struct content content;
    bool has_summary = log_reader_content(pass->reader, array, &content);
    if (has_summary)
        *seen = (struct seen){array->layout, array->content};
    for (guint i = 0; i < fits->len; i++) {
        const struct fit *fit = &g_array_index(fits, struct fit, i);
        if (has_summary)
            consider(fit, op, array, &content);
        else
            fit->search->nearest->unseen++;
    }
    return true;
}

static struct closeness measure(struct log_reader *reader, const struct search *search,
                                const struct candidate *candidate, const struct content *content,
                                const struct ordinary_part *ordinary)
{
    if (has_same_bits(search, candidate, content))
        return (struct closeness){.is_equal = true};
    const struct summary *summary = &candidate->variant->summary;
    struct elements given, recorded;
    g_autofree void *values = log_reader_elements(reader, candidate->layout, content, &recorded);
    if (!values)
        return closeness_of_summaries(summary, &content->summary, candidate->layout->length,
                                      ordinary);
    void *arranged = arrange(search->nearest, &candidate->variant->arrangement, &given);
    struct closeness closeness =
        closeness_of_values((struct summarised){summary, &given},
                            (struct summarised){&content->summary, &recorded}, ordinary);
    g_free(arranged);
    return closeness;
}

static double tolerance_between(const struct dtype *a, const struct dtype *b)
{
    double epsilon = MAX(a->epsilon, b->epsilon);
    return epsilon == 0 ? 0 : MAX(USUAL_TOLERANCE, TOLERATED_EPSILONS * epsilon);
}

static bool is_nearer(const struct nearest *a, const struct nearest *b)
{
    if (b->op == NO_OP || a->matches != b->matches)
        return b->op == NO_OP || a->matches;
    return a->closeness.error != b->closeness.error ? a->closeness.error < b->closeness.error
                                                    : a->op < b->op;
}

static void choose(struct log_reader *reader, struct search *search, double tolerance)
{
    struct nearest *best = search->nearest;
    struct ordinary_part ordinary = ordinary_part_of(best->elements);
    trim(search);
    for (guint i = 0; i < search->shortlist->len; i++) {
        const struct candidate *candidate = &g_array_index(search->shortlist, struct candidate, i);
        if (best->op != NO_OP && candidate->estimate > ESTIMATE_SLACK * best->closeness.error)
            return;
        struct nearest next = *best;
        next.op = candidate->op;
        next.array = (struct array){.layout = candidate->layout, .content = candidate->content};
        next.arrangement = candidate->variant->arrangement;
        struct content content;
        if (!log_reader_content(reader, &next.array, &content))
            return;
        next.closeness = measure(reader, search, candidate, &content, &ordinary);
        /* The types are the same and the hashes are not, so integers do differ. */
        const struct dtype *dtype = candidate->layout->dtype;
        if (next.closeness.is_estimate && dtype == best->elements->dtype && dtype->epsilon == 0)
            next.closeness.is_equal = false;
        next.tolerance =
            tolerance >= 0 ? tolerance : tolerance_between(best->elements->dtype, dtype);
        next.matches = next.closeness.is_equal ||
                       (!next.closeness.nonfinite && next.closeness.error < next.tolerance);
        if (is_nearer(&next, best))
            *best = next;
    }
}

bool nearest_find(struct log_reader *reader, const struct filter *filter, double tolerance,
                  struct nearest *wanted, size_t count)
{
    g_autofree struct search *searches = g_new(struct search, count);
    for (size_t i = 0; i < count; i++) {
        wanted[i] = (struct nearest){wanted[i].layout, wanted[i].elements, .op = NO_OP};
        searches[i] =
            (struct search){.nearest = &wanted[i],
                            .variants = g_hash_table_new_full(
                                g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free),
                            .shortlist = g_array_new(FALSE, FALSE, sizeof(struct candidate)),
                            .room = CLAMP(SHORTLIST_ELEMENTS / wanted[i].layout->length,
                                          SHORTEST_LIST, LONGEST_LIST),
                            .cutoff = INFINITY};
    }
    g_autoptr(GHashTable) fits =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(struct op_range));
    g_autofree struct pass *pass = g_new0(struct pass, 1);
    pass->reader = reader;
    pass->searches = searches;
    pass->count = count;
    pass->fits = fits;
    pass->ranges = ranges;

    filter_ops(filter, reader, take_op, ranges);
    if (ranges->len)
        scan_operands(reader, SCAN_ARRAYS, g_array_index(ranges, struct op_range, 0).first,
                      g_array_index(ranges, struct op_range, ranges->len - 1).last, take_operand,
                      pass);
    for (size_t i = 0; i < count; i++) {
        choose(reader, &searches[i], tolerance);
        g_array_unref(searches[i].shortlist);
        g_hash_table_unref(searches[i].variants);
    }
    return pass->saw_summary;
}
