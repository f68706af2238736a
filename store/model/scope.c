#include "store/model/scope.h"

#include <xxhash.h>

bool scope_has_layer(const struct scope *scope)
{
    return scope && (scope->layer || scope->layer_type || scope->layer_index != NO_LAYER);
}

const char *scope_variable(const struct scope *scope)
{
    return scope ? scope->variable : NULL;
}

const char *const phase_names[PHASES] = {
    "forward", "backward", "updater", "score", "inference", NULL,
};

const char *phase_name(enum phase phase)
{
    return phase == PHASE_UNKNOWN ? NULL : phase_names[phase - PHASE_FORWARD];
}

enum phase phase_named(const char *name)
{
    for (enum phase phase = PHASE_FORWARD; phase < PHASES; phase++)
        if (g_strcmp0(name, phase_name(phase)) == 0)
            return phase;
    return PHASE_UNKNOWN;
}

guint scope_hash(gconstpointer key)
{
    const struct scope *scope = key;
    const char *names[] = {scope->layer, scope->variable};
    return (guint)XXH3_64bits_withSeed(names, sizeof names,
                                       (uint64_t)scope->layer_index * PHASES + scope->phase);
}

gboolean scope_equal(gconstpointer first, gconstpointer second)
{
    const struct scope *a = first, *b = second;
    return a->layer == b->layer && a->layer_type == b->layer_type && a->variable == b->variable &&
           a->graph_op == b->graph_op && a->layer_index == b->layer_index && a->phase == b->phase;
}

guint test_hash(gconstpointer key)
{
    const struct test *test = key;
    return (guint)XXH3_64bits_withSeed(&test->name, sizeof test->name, test->repetition);
}

gboolean test_equal(gconstpointer first, gconstpointer second)
{
    const struct test *a = first, *b = second;
    return a->name == b->name && a->repetition == b->repetition;
}
