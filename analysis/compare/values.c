#include "analysis/compare/values.h"

#include "store/model/recent_values.h"

#include <math.h>

enum { MOST_BYTES = 48 << 20 }; /* for each run */

struct value_cache {
    struct loaded_run *const *runs;
    struct recent_values *recent[RUNS];
};

struct value_cache *value_cache_new(struct loaded_run *const runs[RUNS])
{
    struct value_cache cache = {runs,
                                {recent_values_new(MOST_BYTES), recent_values_new(MOST_BYTES)}};
    return g_memdup2(&cache, sizeof cache);
}

void value_cache_free(struct value_cache *cache)
{
    recent_values_free(cache->recent[A]);
    recent_values_free(cache->recent[B]);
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

static GBytes *hold(struct value_cache *cache, int run, const struct array *array,
                    struct elements *elements)
{
    const struct loaded_run *logged = cache->runs[run];
    const struct fingerprint *known = array->fingerprint;
    if (!known || !array->layout)
        return NULL;
    g_autoptr(GBytes) held = recent_values_get(cache->recent[run], array->content);
    if (held) {
        *elements = (struct elements){known->offset ? array->layout->dtype : dtype_named("float64"),
                                      .length = array->layout->length};
        elements->data = g_bytes_get_data(held, &elements->bytes);
        if (elements_are_sound(elements))
            return g_steal_pointer(&held);
    }
    void *memory = known->offset ? read_kept(logged, array, known, elements)
                                 : read_sketch(logged, array, elements);
    GBytes *read = memory ? g_bytes_new_take(memory, elements->bytes) : NULL;
    if (read)
        recent_values_put(cache->recent[run], array->content, read);
    return read;
}

static bool load(struct value_cache *cache, const struct array *const arrays[RUNS],
                 struct values *values)
{
    for (int run = A; run < RUNS; run++)
        if (!(values->held[run] = hold(cache, run, arrays[run], &values->elements[run])))
            return false;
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
    g_clear_pointer(&values->held[A], g_bytes_unref);
    g_clear_pointer(&values->held[B], g_bytes_unref);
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
