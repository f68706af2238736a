#include "analysis/ops/shadow.h"

struct write {
    struct sighting sighting; /* first, so that a write can stand for it */
    int64_t serial;
};

/*
 * A dense write replaces all that was in its range, so such a region has one write, and is cut
 * when another overlaps it. Strided writes interleave: their regions merge, and list them all.
 */
struct region {
    struct range range;
    struct write *write;
    GPtrArray *writes;
};

struct shadow {
    GTree *dense, *strided; /* of regions, which do not overlap */
    int64_t serial;
};

static gint by_range(gconstpointer first, gconstpointer second, G_GNUC_UNUSED gpointer unused)
{
    const struct range *a = first, *b = second;
    return (a->low >= b->high) - (a->high <= b->low);
}

static void region_free(gpointer data)
{
    struct region *region = data;
    g_clear_pointer(&region->write, g_rc_box_release);
    g_clear_pointer(&region->writes, g_ptr_array_unref);
    g_free(region);
}

struct shadow *shadow_new(void)
{
    struct shadow shadow = {.dense = g_tree_new_full(by_range, NULL, region_free, NULL),
                            .strided = g_tree_new_full(by_range, NULL, region_free, NULL)};
    return g_memdup2(&shadow, sizeof shadow);
}

void shadow_free(struct shadow *shadow)
{
    g_tree_unref(shadow->dense);
    g_tree_unref(shadow->strided);
    g_free(shadow);
}

static void insert(GTree *tree, struct region region)
{
    struct region *kept = g_memdup2(&region, sizeof region);
    g_tree_insert(tree, kept, kept);
}

static GTreeNode *first_from(GTree *tree, uint64_t address)
{
    return g_tree_lower_bound(tree, &(struct range){address, address + 1});
}

/* The region of a node, unless that lies past a range. */
static struct region *region_in(GTreeNode *node, struct range range)
{
    struct region *region = node ? g_tree_node_key(node) : NULL;
    return region && region->range.low < range.high ? region : NULL;
}

/* With no write, it leaves the range empty. */
static void put_dense(GTree *tree, struct range range, struct write *write)
{
    for (struct region *old; (old = g_tree_lookup(tree, &range));) {
        struct range was = old->range;
        if (write && was.low == range.low && was.high == range.high) {
            g_rc_box_release(old->write);
            old->write = write;
            return;
        }
        if (was.low < range.low) {
            old->range.high = range.low;
            if (was.high > range.high)
                insert(tree, (struct region){.range = {range.high, was.high},
                                             .write = g_rc_box_acquire(old->write)});
        } else if (was.high > range.high) {
            old->range.low = range.high;
        } else {
            g_tree_remove(tree, old);
        }
    }
    if (write)
        insert(tree, (struct region){.range = range, .write = write});
}

static bool replaces(const struct sighting *write, bool is_dense, const struct sighting *old)
{
    return !by_range(&write->range, &old->range, NULL) &&
           (view_other_buffers(&write->array, &old->array) ||
            view_same(&write->array, &old->array) ||
            (is_dense && write->range.low <= old->range.low &&
             write->range.high >= old->range.high));
}

static void drop_replaced(GTree *tree, const struct sighting *write, bool is_dense)
{
    struct region *region;
    for (uint64_t from = write->range.low;
         (region = region_in(first_from(tree, from), write->range));) {
        for (guint i = region->writes->len; i-- > 0;)
            if (replaces(write, is_dense, region->writes->pdata[i]))
                g_ptr_array_remove_index(region->writes, i);
        from = region->range.high;
        if (!region->writes->len)
            g_tree_remove(tree, region);
    }
}

static void put_strided(GTree *tree, struct write *write)
{
    struct region merged = {.range = write->sighting.range};
    for (struct region *old; (old = g_tree_lookup(tree, &write->sighting.range));) {
        merged.range = (struct range){MIN(merged.range.low, old->range.low),
                                      MAX(merged.range.high, old->range.high)};
        if (merged.writes)
            g_ptr_array_extend_and_steal(merged.writes, g_steal_pointer(&old->writes));
        else
            merged.writes = g_steal_pointer(&old->writes);
        g_tree_remove(tree, old);
    }
    merged.writes = merged.writes ?: g_ptr_array_new_with_free_func(g_rc_box_release);
    g_ptr_array_add(merged.writes, write);
    if (merged.writes->len > MOST_WRITES)
        g_ptr_array_remove_range(merged.writes, 0, merged.writes->len - MOST_WRITES);
    insert(tree, merged);
}

void shadow_put(struct shadow *shadow, const struct sighting *sighting)
{
    if (sighting->range.low >= sighting->range.high)
        return;
    struct write *write = g_rc_box_new(struct write);
    *write = (struct write){*sighting, ++shadow->serial};
    bool is_dense = view_is_dense(&sighting->array);
    drop_replaced(shadow->strided, sighting, is_dense);
    if (is_dense)
        put_dense(shadow->dense, sighting->range, write);
    else
        put_strided(shadow->strided, write);
}

void shadow_forget(struct shadow *shadow, struct range range)
{
    if (range.low < range.high)
        put_dense(shadow->dense, range, NULL);
}

static bool filter_region(struct region *region, source_filter *keeps, void *data)
{
    if (region->write)
        return keeps(&region->write->sighting.source, data);
    for (guint i = region->writes->len; i-- > 0;)
        if (!keeps(&((struct write *)region->writes->pdata[i])->sighting.source, data))
            g_ptr_array_remove_index(region->writes, i);
    return region->writes->len;
}

void shadow_filter(struct shadow *shadow, source_filter *keeps, void *data)
{
    GTree *const trees[] = {shadow->dense, shadow->strided};
    for (size_t i = 0; i < G_N_ELEMENTS(trees); i++) {
        g_autoptr(GPtrArray) emptied = g_ptr_array_new();
        for (GTreeNode *node = g_tree_node_first(trees[i]); node; node = g_tree_node_next(node))
            if (!filter_region(g_tree_node_key(node), keeps, data))
                g_ptr_array_add(emptied, g_tree_node_key(node));
        for (guint each = 0; each < emptied->len; each++)
            g_tree_remove(trees[i], emptied->pdata[each]);
    }
}

static gint latest_first(gconstpointer first, gconstpointer second)
{
    const struct write *a = *(struct write *const *)first, *b = *(struct write *const *)second;
    return (a->serial < b->serial) - (a->serial > b->serial);
}

void shadow_find(const struct shadow *shadow, struct range range, GPtrArray *writes)
{
    g_ptr_array_set_size(writes, 0);
    if (range.low >= range.high)
        return;
    GTree *const trees[] = {shadow->dense, shadow->strided};
    for (size_t i = 0; i < G_N_ELEMENTS(trees); i++) {
        const struct region *region;
        for (GTreeNode *node = first_from(trees[i], range.low); (region = region_in(node, range));
             node = g_tree_node_next(node))
            if (region->write)
                g_ptr_array_add(writes, region->write);
            else
                g_ptr_array_extend(writes, region->writes, NULL, NULL);
    }
    if (writes->len < 2)
        return;
    g_ptr_array_sort(writes, latest_first);
    /* A write that was cut in two has two regions. */
    guint kept = 1;
    for (guint i = 1; i < writes->len; i++)
        if (writes->pdata[i] != writes->pdata[kept - 1])
            writes->pdata[kept++] = writes->pdata[i];
    g_ptr_array_set_size(writes, (gint)kept);
}
