#include "analysis/query/lineage.h"

#include "analysis/ops/dataflow.h"
#include "analysis/ops/semantics.h"
#include "store/read/scan.h"

/* An input whose writers, or an output whose readers, are being looked for. */
struct watch {
    struct source_search search;
    int64_t level;
};

struct sweep {
    struct log_reader *reader;
    const struct reach *reach;
    const struct process *process;
    GArray *watches;
    GArray *ranges;     /* those of the watches that are not done, sorted and merged */
    GHashTable *levels; /* 1 + the level of each op that has been found, by its id */
    int64_t taken;
    struct dataflow *flow; /* downstream */
    GArray *orphans;       /* upstream: watches that have ended, and may be on copies */
    struct lineage lineage;
};

static struct watch *watch_at(const struct sweep *sweep, guint index)
{
    return &g_array_index(sweep->watches, struct watch, index);
}

static struct sighting sight(const struct sweep *sweep, const struct op *op, enum side side,
                             unsigned position)
{
    struct fingerprint storage;
    return sighting_of(op, side, position,
                       fingerprint_read(sweep->reader, &op->arrays[side][position], &storage));
}

static int by_low(gconstpointer a, gconstpointer b)
{
    const struct range *x = a, *y = b;
    return (x->low > y->low) - (x->low < y->low);
}

static void merge_ranges(struct sweep *sweep)
{
    GArray *ranges = g_array_set_size(sweep->ranges, 0);
    for (guint i = 0; i < sweep->watches->len; i++)
        if (!watch_at(sweep, i)->search.is_done)
            g_array_append_val(ranges, watch_at(sweep, i)->search.input.range);
    g_array_sort(ranges, by_low);
    struct range *all = (struct range *)ranges->data;
    guint kept = 0;
    for (guint i = 0; i < ranges->len; i++)
        if (kept && all[i].low <= all[kept - 1].high)
            all[kept - 1].high = MAX(all[kept - 1].high, all[i].high);
        else
            all[kept++] = all[i];
    g_array_set_size(ranges, kept);
}

static int by_overlap(const void *a, const void *b)
{
    const struct range *x = a, *y = b;
    return (x->low >= y->high) - (x->high <= y->low);
}

static bool is_watched(const struct sweep *sweep, const struct array *array)
{
    struct range range = view_range(array);
    return sweep->ranges->len &&
           bsearch(&range, sweep->ranges->data, sweep->ranges->len, sizeof range, by_overlap);
}

static int64_t level_of(const struct sweep *sweep, int64_t op)
{
    return (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(sweep->levels, GSIZE_TO_POINTER(op))) - 1;
}

/* Notes an op as found, and watches its arrays. False if that is one op too many. */
static bool follow(struct sweep *sweep, const struct op *op, int64_t level)
{
    if (level_of(sweep, op->id) >= 0)
        return true;
    sweep->lineage.cut |= g_hash_table_size(sweep->levels) > sweep->reach->ops;
    if (sweep->lineage.cut)
        return false;
    g_hash_table_insert(sweep->levels, GSIZE_TO_POINTER(op->id), GSIZE_TO_POINTER(level + 1));
    enum side side = sweep->reach->direction == UPSTREAM ? INPUTS : OUTPUTS;
    for (unsigned i = 0; i < op->counts[side] && level < sweep->reach->levels; i++) {
        struct watch watch = {.search.input = sight(sweep, op, side, i), .level = level};
        if (watch.search.input.range.high &&
            (side == OUTPUTS || semantics_reading(op, i) != IGNORES))
            g_array_append_val(sweep->watches, watch);
    }
    return true;
}

static void drop_watch(struct sweep *sweep, guint index)
{
    struct watch *watch = watch_at(sweep, index);
    source_search_clear(&watch->search);
    if (sweep->orphans && !watch->search.is_sure && dataflow_can_follow(&watch->search.input))
        g_array_append_val(sweep->orphans, *watch);
    g_array_remove_index(sweep->watches, index);
}

/* Links an op to the ops that were found before, the nearest of which is at `level`. */
static void add_links(struct sweep *sweep, const struct op *op, int64_t level, const GArray *links)
{
    if (links->len && follow(sweep, op, level + 1))
        g_array_append_vals(sweep->lineage.links, links->data, links->len);
}

/* ## Upstream */

static void offer_outputs(struct sweep *sweep, const struct op *op)
{
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(struct link));
    int64_t level = INT64_MAX - 1;
    for (unsigned output = 0; output < op->counts[OUTPUTS] && semantics_writes(op); output++) {
        struct sighting write = sight(sweep, op, OUTPUTS, output);
        for (guint i = 0; i < sweep->watches->len; i++) {
            struct watch *watch = watch_at(sweep, i);
            const struct source *input = &watch->search.input.source;
            enum relation relation;
            if (input->op <= op->id || !source_search_offer(&watch->search, &write, &relation) ||
                relation == RELATION_CHANGED)
                continue;
            struct link link = {input->op, op->id, output, input->position, false};
            g_array_append_val(links, link);
            level = MIN(level, watch->level);
        }
    }
    for (guint i = sweep->watches->len; i-- > 0;)
        if (watch_at(sweep, i)->search.is_done)
            drop_watch(sweep, i);
    add_links(sweep, op, level, links);
    merge_ranges(sweep);
}

static bool visit_write(int64_t id, const struct array *array, void *data)
{
    struct sweep *sweep = data;
    if (id == sweep->taken || !is_watched(sweep, array))
        return true;
    g_autoptr(Op) op = log_reader_op(sweep->reader, sweep->taken = id);
    if (op && op->thread->process == sweep->process)
        offer_outputs(sweep, op);
    return op && sweep->watches->len && !sweep->lineage.cut;
}

struct copy_search {
    struct sweep *sweep;
    struct watch orphan;
};

/* What its memory seemed to say gives way to the copy. */
static void link_copy(struct sweep *sweep, const struct watch *orphan, const struct op *op,
                      unsigned output)
{
    const struct source *input = &orphan->search.input.source;
    GArray *links = sweep->lineage.links;
    if (!follow(sweep, op, orphan->level + 1))
        return;
    for (guint i = links->len; i-- > 0;)
        if (g_array_index(links, struct link, i).near == input->op &&
            g_array_index(links, struct link, i).input == input->position)
            g_array_remove_index(links, i);
    g_array_append_vals(links, &(struct link){input->op, op->id, output, input->position, true}, 1);
}

static bool visit_original(int64_t id, const struct array *array, void *data)
{
    const struct copy_search *search = data;
    const struct sighting *copy = &search->orphan.search.input;
    struct sweep *sweep = search->sweep;
    struct fingerprint storage;
    if (array->layout->length != copy->array.layout->length ||
        !fingerprint_read(sweep->reader, array, &storage) ||
        !fingerprint_same_elements(&storage, &copy->fingerprint))
        return true;
    g_autoptr(Op) op = log_reader_op(sweep->reader, id);
    for (unsigned i = 0; op && i < op->counts[OUTPUTS]; i++) {
        if (op->arrays[OUTPUTS][i].content == array->content) {
            link_copy(sweep, &search->orphan, op, i);
            break;
        }
    }
    return false;
}

/* A copy's op has inputs too, which takes another sweep. */
static void sweep_upstream(struct sweep *sweep)
{
    g_autoptr(GArray) orphans = sweep->orphans = g_array_new(FALSE, FALSE, sizeof(struct watch));
    while (sweep->watches->len && !sweep->lineage.cut) {
        int64_t latest = 0;
        for (guint i = 0; i < sweep->watches->len; i++)
            latest = MAX(latest, watch_at(sweep, i)->search.input.source.op);
        sweep->taken = latest;
        merge_ranges(sweep);
        scan_operands(sweep->reader, SCAN_WRITES_BACKWARD, 0, latest, visit_write, sweep);
        while (sweep->watches->len)
            drop_watch(sweep, sweep->watches->len - 1);
        for (guint i = 0; i < orphans->len && !sweep->lineage.cut; i++) {
            struct copy_search search = {sweep, g_array_index(orphans, struct watch, i)};
            int64_t reader = search.orphan.search.input.source.op;
            scan_operands(sweep->reader, SCAN_RESULTS_BACKWARD, reader - COPY_REACH, reader - 1,
                          visit_original, &search);
        }
        g_array_set_size(orphans, 0);
    }
    sweep->orphans = NULL;
}

/* ## Downstream */

static void read_inputs(struct sweep *sweep, const struct op *op)
{
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(struct link));
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(struct source));
    int64_t nearest = INT64_MAX - 1;
    for (unsigned input = 0; input < op->counts[INPUTS]; input++) {
        if (semantics_reading(op, input) != IGNORES)
            dataflow_read(sweep->flow, op, input, sources);
        for (guint i = 0; i < sources->len; i++) {
            const struct source *source = &g_array_index(sources, struct source, i);
            int64_t level = level_of(sweep, source->op);
            if (source->side == INPUTS || source->relation == RELATION_CHANGED || level < 0 ||
                level >= sweep->reach->levels)
                continue;
            struct link link = {source->op, op->id, source->position, input,
                                source->relation == RELATION_COPY};
            g_array_append_val(links, link);
            nearest = MIN(nearest, level);
        }
        g_array_set_size(sources, 0);
    }
    dataflow_write(sweep->flow, op);

    /* A watch is done once its memory has been written over. It stays while a copy may come. */
    for (guint i = sweep->watches->len; i-- > 0;) {
        struct source_search *search = &watch_at(sweep, i)->search;
        enum relation relation;
        for (unsigned output = 0; output < op->counts[OUTPUTS]; output++) {
            struct sighting write = sighting_of(op, OUTPUTS, output, NULL);
            source_search_offer(search, &write, &relation);
        }
    }
    add_links(sweep, op, nearest, links);
    merge_ranges(sweep);
}

static bool may_be_copied(const struct watch *watch, int64_t now)
{
    return now - watch->search.input.source.op <= COPY_REACH &&
           dataflow_can_follow(&watch->search.input);
}

static bool is_copy_of_watch(const struct sweep *sweep, int64_t id, const struct array *array)
{
    struct fingerprint storage;
    const struct fingerprint *own = NULL;
    for (guint i = sweep->watches->len; i-- > 0;) {
        const struct sighting *result = &watch_at(sweep, i)->search.input;
        if (id - result->source.op > COPY_REACH)
            break;
        if (result->array.layout->length != array->layout->length || !dataflow_can_follow(result))
            continue;
        own = own ?: fingerprint_read(sweep->reader, array, &storage);
        if (own && fingerprint_same_elements(own, &result->fingerprint))
            return true;
    }
    return false;
}

static bool visit_array(int64_t id, const struct array *array, void *data)
{
    struct sweep *sweep = data;
    if (id != sweep->taken && (is_watched(sweep, array) || is_copy_of_watch(sweep, id, array))) {
        g_autoptr(Op) op = log_reader_op(sweep->reader, sweep->taken = id);
        if (!op)
            return false;
        if (op->thread->process == sweep->process)
            read_inputs(sweep, op);
    }
    while (sweep->watches->len && watch_at(sweep, 0)->search.is_done &&
           !may_be_copied(watch_at(sweep, 0), id))
        drop_watch(sweep, 0);
    return sweep->watches->len && !sweep->lineage.cut;
}

static void sweep_downstream(struct sweep *sweep, const struct op *op)
{
    g_autoptr(Dataflow) flow = sweep->flow = dataflow_for_reader(sweep->reader);
    dataflow_write(flow, op);
    merge_ranges(sweep);
    if (sweep->watches->len)
        scan_operands(sweep->reader, SCAN_ARRAYS, op->id, INT64_MAX, visit_array, sweep);
}

struct lineage lineage_follow(struct log_reader *reader, const struct op *op,
                              const struct reach *reach)
{
    g_autoptr(GArray) watches = g_array_new(FALSE, FALSE, sizeof(struct watch));
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(struct range));
    g_autoptr(GHashTable) levels = g_hash_table_new(NULL, NULL);
    struct sweep sweep = {.reader = reader,
                          .reach = reach,
                          .process = op->thread->process,
                          .watches = watches,
                          .ranges = ranges,
                          .levels = levels,
                          .taken = op->id,
                          .lineage.links = g_array_new(FALSE, FALSE, sizeof(struct link))};
    follow(&sweep, op, 0);
    if (reach->direction == UPSTREAM)
        sweep_upstream(&sweep);
    else
        sweep_downstream(&sweep, op);
    while (watches->len)
        drop_watch(&sweep, watches->len - 1);
    return sweep.lineage;
}

void lineage_clear(struct lineage *lineage)
{
    g_clear_pointer(&lineage->links, g_array_unref);
}
