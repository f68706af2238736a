#include "analysis/ops/dataflow.h"

#include "analysis/ops/semantics.h"
#include "analysis/ops/shadow.h"

#include <xxhash.h>

struct sighting sighting_of(const struct op *op, enum side side, unsigned position,
                            const struct fingerprint *fingerprint)
{
    const struct array *array = &op->arrays[side][position];
    return (struct sighting){
        .source = {.op = op->id, .owner = op, .position = position, .side = side},
        .array = *array,
        .range = view_range(array),
        .has_fingerprint = fingerprint && array->layout,
        .fingerprint = fingerprint ? *fingerprint : (struct fingerprint){.offset = 0}};
}

/* For a write that holds all of the input, with none after it. */
static enum relation relation_to_whole(const struct sighting *write, const struct sighting *input)
{
    const struct layout *written = write->array.layout, *read = input->array.layout;
    const struct fingerprint *before = &write->fingerprint, *now = &input->fingerprint;
    enum relation unchanged = written->length == read->length ? RELATION_SAME : RELATION_PART;
    if (written->dtype != read->dtype)
        return RELATION_CHANGED;
    if (!write->has_fingerprint || !input->has_fingerprint)
        return unchanged;
    bool fits = view_same(&write->array, &input->array) ? hash_equal(&before->hash, &now->hash)
                : unchanged == RELATION_SAME            ? fingerprint_same_elements(before, now)
                                                        : fingerprint_may_hold(before, now);
    return fits ? unchanged : RELATION_CHANGED;
}

static bool later_cover(const struct source_search *search, const struct array *array)
{
    return search->later &&
           view_covers((struct array *)search->later->data, search->later->len, array);
}

bool source_search_offer(struct source_search *search, const struct sighting *write,
                         enum relation *relation)
{
    const struct array *input = &search->input.array;
    if (search->is_done || !view_overlap(&write->array, input) ||
        later_cover(search, &write->array))
        return false;
    if (view_other_buffers(&write->array, input)) {
        search->is_done = true;
        return false;
    }
    /* Without the sizes of buffers, a new array in old memory looks like a part of the old one. */
    bool knows_buffers = input->buffer_bytes && write->array.buffer_bytes;
    if (!search->later && view_covers(&write->array, 1, input)) {
        *relation = relation_to_whole(write, &search->input);
        search->is_done = true;
        search->is_sure =
            *relation == RELATION_SAME || (*relation == RELATION_PART && knows_buffers);
        return true;
    }
    search->later = search->later ?: g_array_new(FALSE, FALSE, sizeof(struct array));
    g_array_append_val(search->later, write->array);
    search->is_done = later_cover(search, input);
    search->is_sure = search->is_done && knows_buffers;
    *relation = RELATION_PART;
    return true;
}

void source_search_clear(struct source_search *search)
{
    g_clear_pointer(&search->later, g_array_unref);
}

bool dataflow_can_follow(const struct sighting *array)
{
    return array->has_fingerprint &&
           fingerprint_is_distinctive(&array->fingerprint, array->array.layout->dtype);
}

/* The latest array with some elements. */
struct original {
    struct source source;
    double l2;
    gpointer key;
};

struct dataflow {
    fingerprinter *fingerprint;
    void *context;
    GHashTable *shadows;     /* by process */
    GHashTable *by_elements; /* from key_of() to 1 + an index of `originals` */
    GArray *originals;
    GPtrArray *writes; /* scratch */
};

struct dataflow *dataflow_new(fingerprinter *fingerprint, void *context)
{
    struct dataflow flow = {
        .fingerprint = fingerprint,
        .context = context,
        .shadows = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)shadow_free),
        .by_elements = g_hash_table_new(NULL, NULL),
        .originals = g_array_new(FALSE, FALSE, sizeof(struct original)),
        .writes = g_ptr_array_new(),
    };
    return g_memdup2(&flow, sizeof flow);
}

static const struct fingerprint *read_fingerprint(void *reader, const struct array *array,
                                                  struct fingerprint *storage)
{
    return fingerprint_read(reader, array, storage);
}

struct dataflow *dataflow_for_reader(struct log_reader *reader)
{
    return dataflow_new(read_fingerprint, reader);
}

void dataflow_free(struct dataflow *flow)
{
    g_hash_table_unref(flow->shadows);
    g_hash_table_unref(flow->by_elements);
    g_array_unref(flow->originals);
    g_ptr_array_unref(flow->writes);
    g_free(flow);
}

static struct shadow *shadow_of(struct dataflow *flow, const struct op *op)
{
    struct shadow *shadow = g_hash_table_lookup(flow->shadows, op->thread->process);
    if (!shadow)
        g_hash_table_insert(flow->shadows, (gpointer)op->thread->process, shadow = shadow_new());
    return shadow;
}

static struct sighting sight(const struct dataflow *flow, const struct op *op, enum side side,
                             unsigned position)
{
    struct fingerprint storage;
    return sighting_of(op, side, position,
                       flow->fingerprint(flow->context, &op->arrays[side][position], &storage));
}

/* Of what no order of the elements changes. The norm moves in its last bits, so it is rounded. */
static gpointer key_of(const struct sighting *array)
{
    const struct fingerprint *fingerprint = &array->fingerprint;
    const double facts[] = {(double)array->array.layout->length, fingerprint->min, fingerprint->max,
                            (float)fingerprint->l2};
    return GSIZE_TO_POINTER(XXH3_64bits(facts, sizeof facts));
}

static struct original *original_of(const struct dataflow *flow, gpointer key)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(flow->by_elements, key));
    return number ? &g_array_index(flow->originals, struct original, number - 1) : NULL;
}

static void note_elements(struct dataflow *flow, const struct sighting *array)
{
    if (!dataflow_can_follow(array))
        return;
    gpointer key = key_of(array);
    struct original latest = {array->source, array->fingerprint.l2, key},
                    *known = original_of(flow, key);
    if (known)
        *known = latest;
    else
        g_hash_table_insert(flow->by_elements, key,
                            GUINT_TO_POINTER(g_array_append_val(flow->originals, latest)->len));
}

static const struct original *copied_by(const struct dataflow *flow, const struct sighting *input)
{
    const struct original *original =
        dataflow_can_follow(input) ? original_of(flow, key_of(input)) : NULL;
    struct fingerprint theirs = input->fingerprint;
    theirs.l2 = original ? original->l2 : 0;
    return original && fingerprint_same_elements(&theirs, &input->fingerprint) ? original : NULL;
}

void dataflow_read(struct dataflow *flow, const struct op *op, unsigned position, GArray *sources)
{
    struct source_search search = {.input = sight(flow, op, INPUTS, position)};
    struct shadow *shadow = shadow_of(flow, op);
    guint first = sources->len;
    bool is_new = true;
    shadow_find(shadow, search.input.range, flow->writes);
    for (guint i = 0; i < flow->writes->len && !search.is_done; i++) {
        const struct sighting *write = flow->writes->pdata[i];
        struct source source = write->source;
        enum relation relation;
        if (!source_search_offer(&search, write, &relation))
            continue;
        source.relation = relation;
        is_new = relation == RELATION_CHANGED;
        g_array_append_val(sources, source);
    }
    const struct original *original = search.is_sure ? NULL : copied_by(flow, &search.input);
    if (original) {
        struct source source = original->source;
        source.relation = RELATION_COPY;
        g_array_append_vals(g_array_set_size(sources, first), &source, 1);
    } else if (is_new) {
        note_elements(flow, &search.input);
    }
    if (is_new)
        shadow_put(shadow, &search.input);
    source_search_clear(&search);
}

void dataflow_write(struct dataflow *flow, const struct op *op)
{
    for (unsigned i = 0; i < op->counts[OUTPUTS] && semantics_writes(op); i++) {
        struct sighting output = sight(flow, op, OUTPUTS, i);
        shadow_put(shadow_of(flow, op), &output);
        note_elements(flow, &output);
    }
}

void dataflow_forget(struct dataflow *flow, const struct array *array)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, flow->shadows);
    for (gpointer shadow; g_hash_table_iter_next(&each, NULL, &shadow);)
        if (view_range(array).high && view_is_dense(array))
            shadow_forget(shadow, view_range(array));
}

void dataflow_filter_memory(struct dataflow *flow, source_filter *keeps, void *data)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, flow->shadows);
    for (gpointer shadow; g_hash_table_iter_next(&each, NULL, &shadow);)
        shadow_filter(shadow, keeps, data);
}

void dataflow_filter_copies(struct dataflow *flow, source_filter *keeps, void *data)
{
    struct original *all = (struct original *)flow->originals->data;
    guint kept = 0;
    g_hash_table_remove_all(flow->by_elements);
    for (guint i = 0; i < flow->originals->len; i++) {
        if (!keeps(&all[i].source, data))
            continue;
        all[kept++] = all[i];
        g_hash_table_insert(flow->by_elements, all[i].key, GUINT_TO_POINTER(kept));
    }
    g_array_set_size(flow->originals, kept);
}
