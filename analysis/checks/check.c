#include "analysis/checks/check.h"

enum { CALLS_A_LOOK = 256 }; /* at the clock */

bool check_has_time(struct check *check)
{
    if (check->calls++ % CALLS_A_LOOK == 0 && g_get_monotonic_time() > check->deadline_us)
        check->warnings.ran_out = true;
    return !check->warnings.ran_out;
}

/* One Java stack is stored again each time that it is compiled anew, so it goes by its frames. */
static char *key_of(const struct op *op, const char *key)
{
    return g_strdup_printf("%x %s %s", op->stack ? stack_hash(op->stack) : 0, op->name, key);
}

bool check_is_repeat(struct check *check, const struct op *op, const char *key)
{
    g_autofree char *whole = key_of(op, key);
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
    g_hash_table_insert(check->reported, key_of(op, key),
                        GUINT_TO_POINTER(check->warnings.found->len));
}
