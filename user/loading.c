#include "user/loading.h"

#include "nd4j/entries.h"
#include "user/probes/kernel.h"

struct probes *loading_probes(const struct options *options, const GArray *entries, GError **error)
{
    g_autofree struct entry_spec *specs = g_new(struct entry_spec, entries->len);
    for (guint i = 0; i < entries->len; i++)
        specs[i] = g_array_index(entries, struct entry, i).spec;
    struct probes_options probes = {
        .capture = {.first_op = options->first_op,
                    .last_op = options->last_op,
                    .copy_elements = options->values != VALUES_NONE,
                    .every = (uint32_t)options->every,
                    .only_selected = options->op_globs != NULL,
                    .follow_memory = options->memory,
                    .trace_calls = options->call_globs != NULL},
        .entries = specs,
        .entry_count = entries->len,
        .classic_uprobes = options->classic_uprobes,
    };
    g_autoptr(GError) refusal = NULL;
    struct probes *loaded = probes_load(&probes, &refusal);
    /* What the kernel lacks says more than its errno does. */
    if (!loaded && kernel_has_features(error) && kernel_has_btf(error))
        g_propagate_error(error, g_steal_pointer(&refusal));
    return loaded;
}
