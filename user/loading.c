#include "user/loading.h"

#include "user/libnd4j/entries.h"

struct probes *loading_probes(const struct options *options, const GArray *entries, GError **error)
{
    g_autofree struct entry_spec *specs = g_new(struct entry_spec, entries->len);
    for (guint i = 0; i < entries->len; i++)
        specs[i] = g_array_index(entries, struct entry, i).spec;
    struct probes_options probes = {
        .capture = {.first_op = options->first_op,
                    .last_op = options->last_op,
                    .copy_elements = options->values != VALUES_NONE,
                    .only_selected = options->op_globs != NULL,
                    .trace_calls = options->call_globs != NULL},
        .entries = specs,
        .entry_count = entries->len,
        .classic_uprobes = options->classic_uprobes,
    };
    return probes_load(&probes, error);
}
