#include "analysis/checks/check.h"

enum { CALLS_A_LOOK = 256 }; /* at the clock */

bool check_has_time(struct check *check)
{
    if (check->calls++ % CALLS_A_LOOK == 0 && g_get_monotonic_time() > check->deadline_us)
        check->warnings.ran_out = true;
    return !check->warnings.ran_out;
}

/* One Java stack is stored again each time that it is compiled anew, so it goes by its frames. */
char *check_key_of(const struct op *op, const char *key)
{
    return g_strdup_printf("%x %s %s", op->stack ? stack_hash(op->stack) : 0, op->name, key);
}

bool check_is_repeat(struct check *check, const struct op *op, const char *key)
{
    g_autofree char *whole = check_key_of(op, key);
    guint index = GPOINTER_TO_UINT(g_hash_table_lookup(check->reported, whole));
    if (index)
        g_array_index(check->warnings.found, struct warning, index - 1).repeats++;
    return index;
}

void check_add(struct check *check, struct warning warning)
{
    g_array_append_val(check->warnings.found, warning);
}

void check_report(struct check *check, const struct op *op, const char *key, struct warning warning)
{
    warning.op = op->id;
    check_add(check, warning);
    g_hash_table_insert(check->reported, check_key_of(op, key),
                        GUINT_TO_POINTER(check->warnings.found->len));
}

void check_report_layer(struct check *check, const struct model *model, guint layer,
                        struct warning warning)
{
    g_autofree char *key =
        g_strdup_printf("%d %" G_GINT64_MODIFIER "x %u", warning.kind, model->signature, layer);
    if (!model->is_trained && g_hash_table_contains(check->reported, key))
        return;
    check_add(check, warning);
    g_hash_table_insert(check->reported, g_steal_pointer(&key),
                        GUINT_TO_POINTER(check->warnings.found->len));
}

void check_report_once(struct check *check, const char *key, struct warning warning)
{
    guint index = GPOINTER_TO_UINT(g_hash_table_lookup(check->reported, key));
    if (index) {
        g_array_index(check->warnings.found, struct warning, index - 1).repeats++;
        return;
    }
    check_add(check, warning);
    g_hash_table_insert(check->reported, g_strdup(key),
                        GUINT_TO_POINTER(check->warnings.found->len));
}
