#include "analysis/memory/usage.h"

#include "base/units.h"

#include <xxhash.h>

/* The deallocators' threads need a moment after a collection. */
#define FREEING_NS (150 * NS_PER_MS)

/* docs/memory.md explains these. */
enum { LEAK_BYTES = 8 << 20, LEAK_ALLOCATIONS = 8, LEAK_SHARE = 4, LEAK_COLLECTIONS = 3 };

enum { MOST_POINTS = 2000 };

struct change {
    int64_t at_ns, bytes;
    enum allocation_kind kind;
};

struct tally {
    struct memory_usage *usage;
    GArray *changes;
    GHashTable *lines, *threads; /* numbers of holdings, from 1 */
};

static void usage_free(gpointer data)
{
    struct memory_usage *usage = data;
    g_array_unref(usage->lines);
    g_array_unref(usage->threads);
    g_array_unref(usage->points);
    g_array_unref(usage->samples);
    g_free(usage);
}

static void tally_free(gpointer data)
{
    struct tally *tally = data;
    g_array_unref(tally->changes);
    g_hash_table_unref(tally->lines);
    g_hash_table_unref(tally->threads);
    g_free(tally);
}

static int64_t sum(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

int64_t memory_total(const int64_t bytes[ALLOCATION_KINDS])
{
    int64_t total = 0;
    for (enum allocation_kind kind = 0; kind < ALLOCATION_KINDS; kind++)
        total = sum(total, bytes[kind]);
    return total;
}

bool allocation_is_live_at(const struct allocation *allocation, int64_t at_ns)
{
    return allocation->at_ns <= at_ns && at_ns < allocation->freed_ns;
}

struct finder {
    struct log_reader *reader;
    GPtrArray *usages;
    GHashTable *tallies; /* by process */
};

static struct tally *tally_of(struct finder *finder, const struct allocation *first)
{
    const struct process *process = first->thread->process;
    struct tally *tally = g_hash_table_lookup(finder->tallies, process);
    if (tally)
        return tally;
    struct memory_usage usage = {process,
                                 .collected_ns = NO_TIME,
                                 .limit_ns = NO_TIME,
                                 .first_op = first->op,
                                 .lines = g_array_new(FALSE, FALSE, sizeof(struct holding)),
                                 .threads = g_array_new(FALSE, FALSE, sizeof(struct holding)),
                                 .points = g_array_new(FALSE, FALSE, sizeof(struct memory_point)),
                                 .samples = log_reader_memory_samples(finder->reader, process)};
    tally = g_new(struct tally, 1);
    *tally = (struct tally){g_memdup2(&usage, sizeof usage),
                            g_array_new(FALSE, FALSE, sizeof(struct change)),
                            g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
    g_ptr_array_add(finder->usages, tally->usage);
    g_hash_table_insert(finder->tallies, (gpointer)process, tally);
    return tally;
}

static bool list_changes(const struct allocation *allocation, void *finder)
{
    GArray *changes = tally_of(finder, allocation)->changes;
    const struct change both[] = {{allocation->at_ns, allocation->bytes, allocation->kind},
                                  {allocation->freed_ns, -allocation->bytes, allocation->kind}};
    g_array_append_vals(changes, both, allocation->freed_ns == NEVER_FREED ? 1 : 2);
    return true;
}

static gint by_time(gconstpointer first, gconstpointer second)
{
    const struct change *a = first, *b = second;
    return (a->at_ns > b->at_ns) - (a->at_ns < b->at_ns);
}

/* Each point is the highest of its stretch of time, so that none of the peaks is lost. */
static void sweep(struct memory_usage *usage, GArray *changes)
{
    g_array_sort(changes, by_time);
    const struct change *all = (const struct change *)changes->data;
    int64_t step_ns = (all[changes->len - 1].at_ns - all->at_ns) / MOST_POINTS + 1;
    struct memory_point now = {0}, peak = {0}, highest = {0};
    for (guint i = 0; i < changes->len; i++) {
        now.at_ns = all[i].at_ns;
        now.bytes[all[i].kind] = sum(now.bytes[all[i].kind], all[i].bytes);
        bool is_last = i + 1 == changes->len;
        if (!is_last && all[i + 1].at_ns == now.at_ns)
            continue;
        peak = memory_total(now.bytes) > memory_total(peak.bytes) ? now : peak;
        highest = memory_total(now.bytes) >= memory_total(highest.bytes) ? now : highest;
        if (!is_last && all[i + 1].at_ns / step_ns == now.at_ns / step_ns)
            continue;
        g_array_append_val(usage->points, highest);
        if (highest.at_ns != now.at_ns)
            g_array_append_val(usage->points, now);
        highest = (struct memory_point){0};
    }
    usage->at_ns[AT_PEAK] = peak.at_ns;
    usage->at_ns[AT_END] = now.at_ns;
    memcpy(usage->bytes[AT_PEAK], peak.bytes, sizeof peak.bytes);
    memcpy(usage->bytes[AT_END], now.bytes, sizeof now.bytes);
}

static void read_samples(struct memory_usage *usage)
{
    const struct memory_sample *all = (const struct memory_sample *)usage->samples->data;
    if (usage->samples->len)
        usage->at_ns[AT_END] = MAX(usage->at_ns[AT_END], all[usage->samples->len - 1].at_ns);
    for (const struct memory_sample *sample = all; sample && sample < all + usage->samples->len;
         sample++) {
        if (sample->kind == SAMPLE_COLLECTION && usage->at_ns[AT_END] - sample->at_ns >= FREEING_NS)
            usage->collected_ns = sample->at_ns;
        if (sample->kind == SAMPLE_LIMIT && usage->limit_ns == NO_TIME)
            usage->limit_ns = sample->at_ns;
        if (sample->kind != SAMPLE_RESIDENT)
            continue;
        /* A sample is stored only when the size has moved, so the last one holds until then. */
        if (!usage->resident[AT_PEAK] || sample->at_ns - usage->at_ns[AT_PEAK] <= 20 * NS_PER_MS)
            usage->resident[AT_PEAK] = sample->bytes;
        usage->resident[AT_END] = sample->bytes;
    }
}

static void add_to(const struct memory_usage *usage, GArray *holdings, GHashTable *numbers,
                   uint64_t key, const struct allocation *allocation)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, GSIZE_TO_POINTER(key)));
    if (!number) {
        number = g_array_append_vals(holdings, &(struct holding){.first = *allocation}, 1)->len;
        g_hash_table_insert(numbers, GSIZE_TO_POINTER(key), GUINT_TO_POINTER(number));
    }
    struct holding *holding = &g_array_index(holdings, struct holding, number - 1);
    holding->count++;
    holding->last_op = MAX(holding->last_op, allocation->op);
    for (enum moment_of_memory moment = 0; moment < MEMORY_MOMENTS; moment++)
        if (allocation_is_live_at(allocation, usage->at_ns[moment]))
            holding->bytes[moment] = sum(holding->bytes[moment], allocation->bytes);
    if (allocation->freed_ns != NEVER_FREED ||
        (allocation->at_ns > usage->collected_ns && allocation->kind != ALLOCATION_CACHE))
        return;
    holding->survived_bytes = sum(holding->survived_bytes, allocation->bytes);
    holding->first_survivor = holding->survivors++ ? holding->first_survivor : *allocation;
    holding->last_survivor = *allocation;
}

static bool add_allocation(const struct allocation *allocation, void *finder)
{
    struct tally *tally = tally_of(finder, allocation);
    struct memory_usage *usage = tally->usage;
    const struct frame line = *(stack_headline(allocation->stack) ?: &(struct frame){0});
    add_to(usage, usage->lines, tally->lines,
           XXH3_64bits_withSeed(&line, sizeof line, allocation->kind), allocation);
    add_to(usage, usage->threads, tally->threads, (uintptr_t)allocation->thread, allocation);
    usage->final_op = MAX(usage->final_op, allocation->op);
    if (allocation->at_ns <= usage->collected_ns || allocation->kind == ALLOCATION_CACHE)
        usage->last_op = MAX(usage->last_op, allocation->op);
    return true;
}

static gint largest_first(gconstpointer first, gconstpointer second)
{
    const int64_t *a = ((const struct holding *)first)->bytes,
                  *b = ((const struct holding *)second)->bytes;
    int64_t x = MAX(a[AT_PEAK], a[AT_END]), y = MAX(b[AT_PEAK], b[AT_END]);
    return (x < y) - (x > y);
}

GPtrArray *memory_usages(struct log_reader *reader)
{
    g_autoptr(GHashTable) tallies = g_hash_table_new_full(NULL, NULL, NULL, tally_free);
    struct finder finder = {reader, g_ptr_array_new_with_free_func(usage_free), tallies};
    log_reader_allocations(reader, list_changes, &finder);
    for (guint i = 0; i < finder.usages->len; i++) {
        struct memory_usage *usage = finder.usages->pdata[i];
        sweep(usage, ((struct tally *)g_hash_table_lookup(tallies, usage->process))->changes);
        read_samples(usage);
    }
    log_reader_allocations(reader, add_allocation, &finder);
    for (guint i = 0; i < finder.usages->len; i++) {
        g_array_sort(((struct memory_usage *)finder.usages->pdata[i])->lines, largest_first);
        g_array_sort(((struct memory_usage *)finder.usages->pdata[i])->threads, largest_first);
    }
    return finder.usages;
}

/* A data set that is loaded first survives too, but it then stops growing. */
static bool grows_with_run(const struct memory_usage *usage, const struct holding *line)
{
    int64_t margin = (usage->last_op - usage->first_op) / LEAK_SHARE;
    return line->last_survivor.op >= usage->last_op - margin &&
           line->last_survivor.op - line->first_survivor.op >= margin &&
           line->last_op >= usage->final_op - (usage->final_op - usage->first_op) / LEAK_SHARE;
}

static bool grew_through_collections(const struct memory_usage *usage, const struct holding *line)
{
    int count = 0;
    for (guint i = 0; i < usage->samples->len; i++) {
        const struct memory_sample *sample =
            &g_array_index(usage->samples, struct memory_sample, i);
        count += sample->kind == SAMPLE_COLLECTION && sample->at_ns > line->first_survivor.at_ns &&
                 sample->at_ns < line->last_survivor.at_ns;
    }
    return count >= LEAK_COLLECTIONS;
}

enum fate holding_fate(const struct memory_usage *usage, const struct holding *line)
{
    if (line->survived_bytes >= LEAK_BYTES && line->survivors >= LEAK_ALLOCATIONS &&
        (grows_with_run(usage, line) || grew_through_collections(usage, line)))
        return FATE_LEAKED;
    return !line->bytes[AT_END]                             ? FATE_FREED
           : line->survived_bytes > line->bytes[AT_END] / 2 ? FATE_HELD
                                                            : FATE_WAITING;
}
