#include "user/calls/tracer.h"

/* Each is a descriptor, and takes a tenth of a second to come off. */
enum { MOST_CLASSIC_PROBES = 1000 };

enum { MANY_PROBES = 30000 };

struct tracer {
    char *const *globs;
    const struct probes *probes;
    struct catalog *catalog;
    struct messages *messages;
    GMutex lock;          /* guards the rest */
    GPtrArray *functions; /* by number - 1 */
    GHashTable *links;    /* by image */
};

struct tracer *tracer_new(char *const *globs, const struct probes *probes, struct catalog *catalog,
                          struct messages *messages)
{
    struct tracer *tracer = g_new(struct tracer, 1);
    *tracer = (struct tracer){globs,
                              probes,
                              catalog,
                              messages,
                              .functions = g_ptr_array_new_with_free_func(g_free),
                              .links = g_hash_table_new(NULL, NULL)};
    g_mutex_init(&tracer->lock);
    return tracer;
}

void tracer_free(struct tracer *tracer)
{
    tracer_stop(tracer);
    g_hash_table_unref(tracer->links);
    g_ptr_array_unref(tracer->functions);
    g_mutex_clear(&tracer->lock);
    g_free(tracer);
}

static bool is_stopped(const struct tracer *tracer)
{
    return probes_shared(tracer->probes)->calls_off;
}

static void add_functions(struct tracer *tracer, const GArray *matches, const char *path)
{
    g_autofree char *valid = g_utf8_make_valid(path, -1);
    const char *library = g_intern_string(valid);
    g_mutex_lock(&tracer->lock);
    for (guint i = 0; i < matches->len; i++) {
        const struct match *match = &g_array_index(matches, struct match, i);
        struct traced_function traced = {{tracer->functions->len + 1, match->name, library},
                                         match->bare};
        g_ptr_array_add(tracer->functions, g_memdup2(&traced, sizeof traced));
    }
    g_mutex_unlock(&tracer->lock);
}

static bool attach(struct tracer *tracer, pid_t pid, const struct library *library,
                   GPtrArray *links, GError **error)
{
    g_auto(Matches) matches = {0};
    if (!matches_find(&matches, library, tracer->globs, tracer->functions->len + 1, error))
        return false;
    if (!matches.functions->len && !matches.skipped)
        return fail(error, "--trace-calls matches no function of %s; try globs with --dry-run",
                    library->name);
    if (probes_are_classic(tracer->probes) && matches.points->len > MOST_CLASSIC_PROBES)
        return fail(error, "that takes %u probes, and with classic uprobes the limit is %d",
                    matches.points->len, MOST_CLASSIC_PROBES);
    add_functions(tracer, matches.functions, library->path);
    if (matches.points->len > MANY_PROBES)
        messages_say(tracer->messages, "placing %u probes, which takes seconds",
                     matches.points->len);
    gint64 start_us = g_get_monotonic_time();
    const struct probes *probes = tracer->probes;
    if (!probes_attach(probes, PROBE_CALL, pid, library->file, matches.points, links, error) ||
        !probes_attach(probes, PROBE_TASK, pid, library->file, matches.tasks, links, error))
        return false;
    g_autofree char *text = matches_text(&matches, library);
    messages_say(tracer->messages, "tracing %s (placed in %.2f s)", text,
                 (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC);
    return true;
}

void tracer_attach(struct tracer *tracer, pid_t pid, uint32_t image, const struct library *libnd4j)
{
    GPtrArray *links = g_ptr_array_new();
    g_autoptr(GError) error = NULL;
    if (!is_stopped(tracer) && !attach(tracer, pid, libnd4j, links, &error))
        catalog_add_loss(tracer->catalog, LOSS_CALLS, "the calls of pid %d are not traced: %s", pid,
                         error->message);
    g_mutex_lock(&tracer->lock);
    if (error || is_stopped(tracer))
        probes_detach(tracer->probes, links);
    else
        g_hash_table_insert(tracer->links, GUINT_TO_POINTER(image), links);
    g_mutex_unlock(&tracer->lock);
}

void tracer_detach(struct tracer *tracer, uint32_t image)
{
    gpointer links;
    g_mutex_lock(&tracer->lock);
    if (g_hash_table_steal_extended(tracer->links, GUINT_TO_POINTER(image), NULL, &links))
        probes_detach(tracer->probes, links);
    g_mutex_unlock(&tracer->lock);
}

static gboolean detach(G_GNUC_UNUSED gpointer image, gpointer links, gpointer tracer)
{
    probes_detach(((struct tracer *)tracer)->probes, links);
    return TRUE;
}

void tracer_stop(struct tracer *tracer)
{
    g_mutex_lock(&tracer->lock);
    probes_shared(tracer->probes)->calls_off = true;
    g_hash_table_foreach_remove(tracer->links, detach, tracer);
    g_mutex_unlock(&tracer->lock);
}

const struct traced_function *tracer_function(struct tracer *tracer, uint32_t number)
{
    g_mutex_lock(&tracer->lock);
    const struct traced_function *function =
        number - 1 < tracer->functions->len ? tracer->functions->pdata[number - 1] : NULL;
    g_mutex_unlock(&tracer->lock);
    return function;
}
