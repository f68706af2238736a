#include "analysis/compare/environment.h"

#include "base/text.h"

#include <string.h>

/* These differ between any two runs, or say again what another setting does. */
static const char *const ignored[] = {"--pid", "build id", "log", SETTING_IMPORTED_FROM, NULL};

/* For each name, and each run, the set of its values. */
struct values {
    GTree *sets[RUNS];
};

static void values_free(gpointer data)
{
    struct values *values = data;
    g_tree_unref(values->sets[A]);
    g_tree_unref(values->sets[B]);
    g_free(values);
}

static void add(GTree *settings, int run, const char *name, const char *value)
{
    if (!value || g_strv_contains(ignored, name))
        return;
    struct values *values = g_tree_lookup(settings, name);
    if (!values) {
        values = g_new(struct values, 1);
        *values = (struct values){
            {g_tree_new_with_data(text_compare, NULL), g_tree_new_with_data(text_compare, NULL)}};
        g_tree_insert(settings, (gpointer)name, values);
    }
    g_tree_insert(values->sets[run], (gpointer)value, NULL);
}

static const char *join(GTree *set)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (GTreeNode *node = g_tree_node_first(set); node; node = g_tree_node_next(node))
        g_string_append_printf(text, "%s%s", text->len ? ", " : "", (char *)g_tree_node_key(node));
    return g_tree_nnodes(set) ? g_intern_string(text->str) : NULL;
}

GArray *changes_between(struct loaded_run *const runs[RUNS])
{
    g_autoptr(GTree) settings = g_tree_new_full(text_compare, NULL, NULL, values_free);
    for (int which = A; which < RUNS; which++) {
        const struct run *run = log_reader_run(runs[which]->reader);
        for (guint i = 0; i < run->processes->len; i++) {
            const struct process *process = run->processes->pdata[i];
            add(settings, which, "release", process->release);
            add(settings, which, "jdk", process->jdk);
        }
        for (guint i = 0; i < run->environment->len; i++) {
            const struct setting *setting = &g_array_index(run->environment, struct setting, i);
            add(settings, which, setting->name, setting->value);
        }
    }
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(struct change));
    for (GTreeNode *node = g_tree_node_first(settings); node; node = g_tree_node_next(node)) {
        const struct values *values = g_tree_node_value(node);
        struct change change = {g_tree_node_key(node),
                                {join(values->sets[A]), join(values->sets[B])}};
        if (change.values[A] != change.values[B])
            g_array_append_val(changes, change);
    }
    return changes;
}

GPtrArray *changes_masked(struct loaded_run *const runs[RUNS])
{
    GPtrArray *names = g_ptr_array_new();
    for (int which = A; which < RUNS; which++) {
        const GArray *settings = log_reader_run(runs[which]->reader)->environment;
        for (guint i = 0; i < settings->len; i++) {
            const struct setting *setting = &g_array_index(settings, struct setting, i);
            if (strstr(setting->value, MASK) && !g_ptr_array_find(names, setting->name, NULL))
                g_ptr_array_add(names, (gpointer)setting->name);
        }
    }
    return names;
}
