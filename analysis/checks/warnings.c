#include "analysis/checks/check.h"

#include "base/text.h"

const char *const warning_kind_names[WARNING_KINDS + 1] = {
    "nonfinite", "bounds", "failure", "crash", "hang", "lost",
};

const char *warning_kind_name(enum warning_kind kind)
{
    return warning_kind_names[kind];
}

char *warning_text(const struct warning *warning)
{
    g_autofree char *repeats = text_count(warning->repeats, "more time");
    g_autofree char *tail = warning->repeats ? g_strdup_printf(" (and %s)", repeats) : NULL;
    return g_strconcat(warning->where ?: "", warning->where ? ": " : "", warning->message, tail,
                       NULL);
}

static void warning_clear(gpointer data)
{
    struct warning *warning = data;
    g_free(warning->where);
    g_free(warning->message);
}

void warnings_clear(struct warnings *warnings)
{
    g_clear_pointer(&warnings->found, g_array_unref);
    g_clear_pointer(&warnings->unchecked, g_ptr_array_unref);
}

/* A recording that its user stopped, or that is still going on, has lost nothing by that. */
static void check_losses(struct check *check)
{
    const struct run *run = log_reader_run(check->reader);
    if (!run->is_live && (run->ending == ENDING_NONE || run->ending == ENDING_FAILED)) {
        struct warning warning = {.kind = WARNING_LOST,
                                  .op = NO_OP,
                                  .where = NULL,
                                  .message = g_strconcat("the log may end before the run did: ",
                                                         run_cut_short(run), NULL)};
        g_array_append_val(check->warnings.found, warning);
    }
    for (guint i = 0; i < run->losses->len; i++) {
        const struct loss *loss = &g_array_index(run->losses, struct loss, i);
        struct warning warning = {
            .kind = WARNING_LOST, .op = loss->op, .where = NULL, .message = loss_text(loss)};
        g_array_append_val(check->warnings.found, warning);
    }
}

struct array_pass {
    struct check *check;
    struct nonfinite *nonfinite;
    int64_t checked; /* the last op that was */
    int64_t unsummarised, unbounded;
};

static bool check_array(int64_t id, const struct array *array, void *data)
{
    struct array_pass *pass = data;
    pass->unsummarised += !array->content && array->layout->dtype->kind == DTYPE_FLOAT;
    pass->unbounded += !array->buffer_bytes && array->layout->length;
    bool suspect = nonfinite_is_in(pass->nonfinite, array) || view_is_past_buffer(array);
    if (suspect && id != pass->checked) {
        g_autoptr(Op) op = log_reader_op(pass->check->reader, pass->checked = id);
        if (!op)
            return true;
        check_views(pass->check, op);
        check_nonfinite(pass->nonfinite, op);
    } else if (id != pass->checked) {
        nonfinite_pass_over(pass->nonfinite, array);
    }
    return check_has_time(pass->check);
}

static void check_arrays(struct check *check)
{
    struct array_pass pass = {.check = check, .nonfinite = nonfinite_new(check), .checked = NO_OP};
    scan_operands(check->reader, SCAN_ARRAYS, 0, INT64_MAX, check_array, &pass);
    nonfinite_free(pass.nonfinite);
    check_note_unchecked(check, pass.unsummarised, "array",
                         "could not be checked for NaN and Inf, for want of a summary");
    check_note_unchecked(check, pass.unbounded, "array",
                         "could not be checked against a buffer, for want of its length");
}

static gint losses_then_by_op(gconstpointer first, gconstpointer second)
{
    const struct warning *a = first, *b = second;
    int64_t x = a->kind == WARNING_LOST ? NO_OP : a->op,
            y = b->kind == WARNING_LOST ? NO_OP : b->op;
    return (x > y) - (x < y) ?: (int)a->kind - (int)b->kind;
}

struct warnings warnings_find(struct log_reader *reader, int64_t time_ns)
{
    g_autoptr(GHashTable) reported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct check check = {
        .reader = reader,
        .warnings = {.found = g_array_new(FALSE, FALSE, sizeof(struct warning)),
                     .unchecked = g_ptr_array_new_with_free_func(g_free)},
        .reported = reported,
        .deadline_us = time_ns ? g_get_monotonic_time() + time_ns / 1000 : INT64_MAX,
    };
    g_array_set_clear_func(check.warnings.found, warning_clear);
    check_losses(&check);
    check_endings(&check);
    check_indexes(&check);
    check_arrays(&check);
    g_array_sort(check.warnings.found, losses_then_by_op);
    return check.warnings;
}
