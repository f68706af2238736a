#include "analysis/checks/check.h"

#include "base/text.h"

enum { CALLS_A_LOOK = 256 }; /* at the clock */

bool check_has_time(struct check *check)
{
    if (check->calls++ % CALLS_A_LOOK == 0 && g_get_monotonic_time() > check->deadline_us)
        check->warnings.ran_out = true;
    return !check->warnings.ran_out;
}

/* One Java stack is stored again each time that it is compiled anew, so it goes by its frames. */
static char *key_of(const struct op *op, const char *trouble)
{
    return g_strdup_printf("%x %s %s", op->stack ? stack_hash(op->stack) : 0, op->name, trouble);
}

bool check_is_repeat(struct check *check, const struct op *op, const char *trouble)
{
    g_autofree char *key = key_of(op, trouble);
    guint index = GPOINTER_TO_UINT(g_hash_table_lookup(check->reported, key));
    if (index)
        g_array_index(check->warnings.found, struct warning, index - 1).repeats++;
    return index;
}

void check_report(struct check *check, enum warning_kind kind, const struct op *op,
                  const char *trouble, GString *message)
{
    struct op_header op_header = op_header_of(op);
    struct warning warning = {.kind = kind,
                              .op = op->id,
                              .where = op_header_text(&op_header),
                              .message = g_string_free(message, FALSE)};
    guint index = g_array_append_val(check->warnings.found, warning)->len;
    g_hash_table_insert(check->reported, key_of(op, trouble), GUINT_TO_POINTER(index));
}

void check_note_unchecked(struct check *check, int64_t count, const char *noun, const char *rest)
{
    g_autofree char *things = text_count(count, noun);
    if (count)
        g_ptr_array_add(check->warnings.unchecked, g_strconcat(things, " ", rest, NULL));
}

void check_append_array(GString *out, const struct op *op, enum side side, unsigned position)
{
    const struct layout *layout = op->arrays[side][position].layout;
    g_string_append_printf(out, "%s %u, %s ", side_noun(side), position, layout->dtype->name);
    layout_append_list(out, layout->shape, layout->rank);
}
