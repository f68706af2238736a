#include "analysis/compare/values.h"

#include <math.h>

enum { SLOTS = 1024, MOST_BYTES = 96 << 20 };

struct held {
    int64_t content;
    const struct dtype *dtype; /* of its array: contents are only bytes */
    struct elements elements;
    void *memory;
};

struct value_cache {
    struct loaded_run *const *runs;
    struct held *slots[RUNS][SLOTS];
    size_t bytes;
    unsigned next_evicted;
};

static void held_clear(gpointer held)
{
    g_free(((struct held *)held)->memory);
}

static void release(gpointer held)
{
    g_rc_box_release_full(held, held_clear);
}

static void evict(struct value_cache *cache, struct held **slot)
{
    cache->bytes -= *slot ? (*slot)->elements.bytes : 0;
    g_clear_pointer(slot, release);
}

struct value_cache *value_cache_new(struct loaded_run *const runs[RUNS])
{
    struct value_cache *cache = g_new0(struct value_cache, 1);
    cache->runs = runs;
    return cache;
}

void value_cache_free(struct value_cache *cache)
{
    for (int run = A; run < RUNS; run++)
        for (int i = 0; i < SLOTS; i++)
            evict(cache, &cache->slots[run][i]);
    g_free(cache);
}

/* The values of numbers can be read without their row, which halves the cost for a small array. */
static void *read_kept(const struct loaded_run *logged, const struct array *array,
                       const struct fingerprint *known, struct elements *elements)
{
    struct content content = {.hash = known->hash, .offset = known->offset};
    size_t size = array->layout->dtype->size;
    return (size && !__builtin_mul_overflow(array->layout->length, size, &content.bytes)) ||
                   log_reader_content(logged->values, array, &content)
               ? log_reader_elements(logged->values, array->layout, &content, elements)
               : NULL;
}

static void *read_sketch(const struct loaded_run *logged, const struct array *array,
                         struct elements *elements)
{
    size_t length = array->layout->length;
    struct content content;
    double numbers[SKETCH_SUMS];
    if (length > SKETCH_SUMS || !log_reader_content(logged->values, array, &content) ||
        !summary_elements(&content.summary, length, numbers))
        return NULL;
    void *memory = g_memdup2(numbers, sizeof numbers);
    *elements = (struct elements){dtype_named("float64"), length, memory, length * sizeof *numbers};
    return memory;
}

static struct held *hold(struct value_cache *cache, int run, const struct array *array)
{
    const struct loaded_run *logged = cache->runs[run];
    const struct fingerprint *known = array->fingerprint;
    if (!known || !array->layout)
        return NULL;
    struct held **slot = &cache->slots[run][array->content % SLOTS];
    if (*slot && (*slot)->content == array->content && (*slot)->dtype == array->layout->dtype &&
        (*slot)->elements.length == (size_t)array->layout->length)
        return g_rc_box_acquire(*slot);
    struct held read = {.content = array->content, .dtype = array->layout->dtype};
    read.memory = known->offset ? read_kept(logged, array, known, &read.elements)
                                : read_sketch(logged, array, &read.elements);
    if (!read.memory)
        return NULL;
    struct held *held = g_rc_box_dup(sizeof read, &read);
    if (read.elements.bytes > MOST_BYTES / 4)
        return held;
    evict(cache, slot);
    for (cache->bytes += read.elements.bytes; cache->bytes > MOST_BYTES; cache->next_evicted++)
        evict(cache, &cache->slots[cache->next_evicted % RUNS][cache->next_evicted / RUNS % SLOTS]);
    return *slot = g_rc_box_acquire(held);
}

static bool load(struct value_cache *cache, const struct array *const arrays[RUNS],
                 struct values *values)
{
    for (int run = A; run < RUNS; run++) {
        struct held *held = values->held[run] = hold(cache, run, arrays[run]);
        if (!held)
            return false;
        values->elements[run] = held->elements;
    }
    values->length = values->elements[A].length;
    return values->length == values->elements[B].length;
}

bool values_load(struct value_cache *cache, const struct array *a, const struct array *b,
                 struct values *values)
{
    return load(cache, (const struct array *[]){a, b}, values) &&
           values->elements[A].dtype->widen && values->elements[B].dtype->widen;
}

bool values_load_kept(struct value_cache *cache, const struct array *a, const struct array *b,
                      struct values *values)
{
    const struct fingerprint *x = a->fingerprint, *y = b->fingerprint;
    return x && y && x->offset && y->offset && load(cache, (const struct array *[]){a, b}, values);
}

void values_clear(struct values *values)
{
    g_clear_pointer(&values->held[A], release);
    g_clear_pointer(&values->held[B], release);
}

struct element values_at(const struct values *values, size_t index)
{
    double a = elements_number(&values->elements[A], index);
    double b = elements_number(&values->elements[B], index);
    if (isfinite(a) && isfinite(b))
        return (struct element){a, b, fabs(a - b), MAX(fabs(a), fabs(b))};
    return (struct element){a, b, a == b || (isnan(a) && isnan(b)) ? 0 : INFINITY,
                            isfinite(a)   ? fabs(a)
                            : isfinite(b) ? fabs(b)
                                          : 0};
}
