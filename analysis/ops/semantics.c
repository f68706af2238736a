#include "analysis/ops/semantics.h"

#include <limits.h>

enum { BETA_T_ARG = 1 };

static gpointer index_table(G_GNUC_UNUSED gpointer unused)
{
    GHashTable *rows = g_hash_table_new(NULL, NULL);
    for (const struct semantics *row = semantics_table; row->names; row++) {
        g_auto(GStrv) names = g_strsplit(row->names, " ", -1);
        for (char **name = names; *name; name++)
            g_hash_table_insert(rows, (gpointer)g_intern_string(*name), (gpointer)row);
    }
    return rows;
}

const struct semantics *semantics_of(const char *op_name)
{
    static const struct semantics unknown = {0};
    static GOnce once = G_ONCE_INIT;
    /* Most questions are about the same op as the last. */
    static _Thread_local const char *last_name;
    static _Thread_local const struct semantics *last = &unknown;
    if (op_name != last_name)
        last =
            g_hash_table_lookup(g_once(&once, index_table, NULL), last_name = op_name) ?: &unknown;
    return last;
}

bool semantics_is_elementwise(const struct op *op)
{
    enum op_class op_class = semantics_of(op->name)->op_class;
    return op_class >= CLASS_COPIES && op_class <= CLASS_COMPARES;
}

int semantics_beta_argument(const char *op_name)
{
    return semantics_of(g_intern_string(op_name))->traits & TRAIT_ADDS_TO_OUTPUT ? BETA_T_ARG : -1;
}

bool semantics_is_earlier_output(const struct op *op, unsigned position)
{
    struct elements t;
    return semantics_of(op->name)->traits & TRAIT_ADDS_TO_OUTPUT && position > 1 &&
           position + 1 == op->counts[INPUTS] && op_argument(op, "t", &t) &&
           t.length > BETA_T_ARG && elements_number(&t, BETA_T_ARG) != 0;
}

enum reading semantics_reading(const struct op *op, unsigned position)
{
    const struct semantics *known = semantics_of(op->name);
    const struct array *input = &op->arrays[INPUTS][position], *output = op->arrays[OUTPUTS];
    bool is_output = output && input->buffer == output->buffer && input->start == output->start;
    bool is_last = position + 1 == op->counts[INPUTS];
    if (known->unread >> MIN(position, sizeof known->unread * CHAR_BIT - 1) & 1 ||
        (known->traits & TRAIT_READS_ONLY_LAST && !is_last) ||
        (known->traits & TRAIT_IGNORES_OUTPUT && is_output))
        return IGNORES;
    return known->traits & TRAIT_MAY_READ_LAST && is_last ? MAY_READ : READS;
}

bool semantics_writes(const struct op *op)
{
    struct elements zeroed;
    return !(semantics_of(op->name)->traits & TRAIT_ONLY_ALLOCATES) ||
           (op_argument(op, "b", &zeroed) && zeroed.length && elements_number(&zeroed, 0) != 0);
}

bool semantics_draws(const struct op *op)
{
    return op->has_rng && semantics_of(op->name)->op_class == CLASS_DRAWS;
}

const char *semantics_argument_name(const struct op *op, const char *list, size_t index)
{
    const struct semantics *known = semantics_of(op->name);
    bool is_integers = g_str_equal(list, "i");
    bool is_numbers = g_str_equal(list, "t") || g_str_equal(list, "extra");
    if (!is_integers && !is_numbers && !g_str_equal(list, "b") && !g_str_equal(list, "d"))
        return g_intern_string(list);
    const char *all = is_integers ? known->integers : is_numbers ? known->numbers : NULL;
    g_auto(GStrv) names = g_strsplit(all ?: "", ", ", -1);
    g_autofree char *plain = g_strdup_printf("%s[%zu]", list, index);
    return g_intern_string(index < g_strv_length(names) ? names[index] : plain);
}
