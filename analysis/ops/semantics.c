#include "analysis/ops/semantics.h"

#include <fnmatch.h>
#include <string.h>

enum habit {
    DRAWS = 1 << 0,
    IGNORES_X = 1 << 1,
    IGNORES_INPUTS = 1 << 2,
    IGNORES_OWN_OUTPUT = 1 << 3, /* Java passes z again where the op needs no x or y */
    ADDS_TO_OUTPUT = 1 << 4,     /* z = alpha x y + beta z */
    CHOOSES = 1 << 5,
    TURNS_AT_ZERO = 1 << 6,
    MAY_READ_LAST = 1 << 7,
    ONLY_ALLOCATES = 1 << 8,
};

enum { BETA_T_ARG = 1 };

static const struct {
    const char *glob;
    enum habit habits;
} rules[] = {
    {"matmul", ADDS_TO_OUTPUT},
    {"distribution_*", DRAWS | IGNORES_OWN_OUTPUT},
    {"*_distribution*", DRAWS | IGNORES_OWN_OUTPUT},
    {"cblas_?@(gemm|gemv|gbmv|symm|symv|sbmv|spmv|syrk|syr2k)", MAY_READ_LAST},
    {"create", ONLY_ALLOCATES},
    {"random*", DRAWS},
    {"*dropout*", DRAWS},
    {"choice", DRAWS},
    {"probablistic_merge", DRAWS},
    {"get_seed", DRAWS},
    {"set_scalar", IGNORES_X},
    {"copy", IGNORES_X},
    {"broadcastcopy", IGNORES_X},
    {"assign", IGNORES_X},
    {"zeros_as", IGNORES_INPUTS},
    {"ones_as", IGNORES_INPUTS},
    {"fill_as", IGNORES_INPUTS},
    {"shape_of", IGNORES_INPUTS},
    {"shapes_of", IGNORES_INPUTS},
    {"rank", IGNORES_INPUTS},
    {"size", IGNORES_INPUTS},
    {"size_at", IGNORES_INPUTS},
    {"?(reduce_|reduce_norm_|*segment_|merge)@(max|min)?(imum|pool*)_bp", CHOOSES},
    {"*arg*m[ai][xn]*", CHOOSES},
    {"i?(a)m@(ax|in)", CHOOSES},
    {"ismax", CHOOSES},
    {"@(*elu*@(_bp|derivative)|step|sign|*_updater)", TURNS_AT_ZERO},
    {"*_index", CHOOSES},
    {"*top_k", CHOOSES},
    {"@(round|rint|floor|Floor|ceil)", CHOOSES},
    {"*mod?(_scalar)", CHOOSES},
    {"@(relu6|hardtanh|hardsigmoid|hard_sigmoid)@(_bp|derivative)", CHOOSES},
};

/* Op names are interned and few, so each thread matches a name only once. */
static enum habit habits_of(const char *name)
{
    static GPrivate cache_key = G_PRIVATE_INIT((GDestroyNotify)g_hash_table_unref);
    GHashTable *cache = g_private_get(&cache_key);
    if (!cache)
        g_private_set(&cache_key, cache = g_hash_table_new(NULL, NULL));
    gpointer known;
    if (g_hash_table_lookup_extended(cache, name, NULL, &known))
        return GPOINTER_TO_UINT(known);

    enum habit habits = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (fnmatch(rules[i].glob, name, FNM_EXTMATCH) == 0)
            habits |= rules[i].habits;
    g_hash_table_insert(cache, (gpointer)name, GUINT_TO_POINTER(habits));
    return habits;
}

int reads_output_unless_zero(const char *op_name)
{
    return habits_of(g_intern_string(op_name)) & ADDS_TO_OUTPUT ? BETA_T_ARG : -1;
}

enum reading reads_input(const struct op *op, unsigned position)
{
    enum habit habits = habits_of(op->name);
    const struct array *input = &op->arrays[INPUTS][position], *output = op->arrays[OUTPUTS];
    bool is_output = output && input->buffer == output->buffer && input->start == output->start;
    /* With one input, as in the transform named "copy", x is the source. */
    bool is_ignored_x = habits & IGNORES_X && position == 0 && op->counts[INPUTS] > 1;
    if (habits & IGNORES_INPUTS || is_ignored_x || (habits & IGNORES_OWN_OUTPUT && is_output))
        return IGNORES;
    return habits & MAY_READ_LAST && position + 1 == op->counts[INPUTS] ? MAY_READ : READS;
}

bool writes_outputs(const struct op *op)
{
    struct elements zeroed;
    return !(habits_of(op->name) & ONLY_ALLOCATES) ||
           (op_argument(op, "b", &zeroed) && zeroed.length && elements_number(&zeroed, 0) != 0);
}

bool reads_rows_and_columns(const struct op *op)
{
    return habits_of(op->name) & (ADDS_TO_OUTPUT | MAY_READ_LAST);
}

bool reads_rng(const struct op *op)
{
    return op->has_rng && habits_of(op->name) & DRAWS;
}

bool reads_to_choose(const struct op *op)
{
    return habits_of(op->name) & CHOOSES;
}

bool reads_near_zero(const struct op *op)
{
    return habits_of(op->name) & TURNS_AT_ZERO;
}
