#include "user/runners/runs.h"

struct test_run {
    char *key;
    struct sighting sighting;
    uint32_t number;
};

struct method {
    GHashTable *taken; /* repetitions */
    int64_t first_free;
};

struct runs {
    struct catalog *catalog;
    GHashTable *latest;  /* struct test_run, by pooled thread */
    GHashTable *methods; /* by interned name */
};

static void run_free(gpointer run)
{
    g_free(((struct test_run *)run)->key);
    g_free(run);
}

static void method_free(gpointer method)
{
    g_hash_table_unref(((struct method *)method)->taken);
    g_free(method);
}

struct runs *runs_new(struct catalog *catalog)
{
    struct runs runs = {catalog, g_hash_table_new_full(NULL, NULL, NULL, run_free),
                        g_hash_table_new_full(NULL, NULL, NULL, method_free)};
    return g_memdup2(&runs, sizeof runs);
}

void runs_free(struct runs *runs)
{
    g_hash_table_unref(runs->latest);
    g_hash_table_unref(runs->methods);
    g_free(runs);
}

/* The framework's own number does not depend on the order of parallel runs, so it comes first. */
static int64_t take_repetition(struct runs *runs, const char *name, int64_t index)
{
    struct method *method = g_hash_table_lookup(runs->methods, name);
    if (!method) {
        method = g_new0(struct method, 1);
        method->taken = g_hash_table_new(NULL, NULL);
        g_hash_table_insert(runs->methods, (gpointer)name, method);
    }
    while (index < 0 || !g_hash_table_add(method->taken, GSIZE_TO_POINTER(index)))
        index = method->first_free++;
    return index;
}

/* A retry has the same key but another object, which shows only while no object has moved. */
static bool goes_on(const struct test_run *run, const char *key, struct sighting sighting)
{
    return run && g_str_equal(run->key, key) &&
           (run->sighting.collections != sighting.collections ||
            run->sighting.object == sighting.object);
}

uint32_t runs_number(struct runs *runs, const struct found_test *found, struct sighting sighting,
                     bool *is_new)
{
    gpointer thread = GUINT_TO_POINTER(sighting.pooled_thread);
    struct test_run *run = g_hash_table_lookup(runs->latest, thread);
    *is_new = !goes_on(run, found->key->str, sighting);
    if (*is_new) {
        struct test test = {.name = g_intern_string(found->name)};
        test.repetition = take_repetition(runs, test.name, found->index);
        run = g_new(struct test_run, 1);
        run->key = g_strdup(found->key->str);
        run->number = catalog_add_test(runs->catalog, &test);
        g_hash_table_insert(runs->latest, thread, run);
    }
    run->sighting = sighting;
    return run->number;
}
