#include "reports/shell/log_cache.h"

#include "analysis/query/totals.h"
#include "reports/shell/render/progress.h"

#include <inttypes.h>
#include <string.h>

struct memo *memo_new(void)
{
    struct memo *memo = g_new0(struct memo, 1);
    memo->numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    memo->dismissed = g_hash_table_new(NULL, NULL);
    return memo;
}

void memo_free(struct memo *memo)
{
    warnings_clear(&memo->warnings);
    g_hash_table_unref(memo->numbers);
    g_hash_table_unref(memo->dismissed);
    g_free(memo);
}

static struct moment moment_of(struct log_reader *reader)
{
    const struct run *run = log_reader_run(reader);
    return (struct moment){run->started_ns,  log_reader_last_op(reader),
                           run->losses->len, run->ending,
                           run->is_live,     true};
}

static bool is_same(const struct moment *a, const struct moment *b)
{
    return a->is_set && a->started_ns == b->started_ns && a->last_op == b->last_op &&
           a->losses == b->losses && a->ending == b->ending && a->is_live == b->is_live;
}

void memo_count(struct memo *memo, struct log_reader *reader)
{
    struct moment now = moment_of(reader);
    if (is_same(&memo->counted, &now))
        return;
    G_GNUC_UNUSED g_autoptr(Progress) progress = progress_start(reader, "loading");
    g_autoptr(GArray) tallies = tally_ops(reader, &FILTER_ALL);
    int64_t contents;
    memo->ops = tally_sum(tallies).ops;
    memo->sites = tally_count_sites(tallies);
    memo->arrays = survey_count_arrays(reader, &contents);
    now.is_set = log_reader_check(reader, NULL);
    memo->counted = now;
}

/* In a live log an op may have ended, or hung, though no other has begun. */
void memo_check(struct memo *memo, struct log_reader *reader)
{
    struct moment now = moment_of(reader);
    if (is_same(&memo->checked, &now) && !now.is_live)
        return;
    G_GNUC_UNUSED g_autoptr(Progress) progress = progress_start(reader, "checking");
    g_auto(Warnings) found = warnings_find(reader, 0);
    if (!log_reader_check(reader, NULL))
        return;
    if (now.started_ns != memo->checked.started_ns) {
        g_hash_table_remove_all(memo->numbers);
        g_hash_table_remove_all(memo->dismissed);
    }
    struct warnings old = memo->warnings;
    memo->warnings = found;
    found = old;
    memo->checked = now;
    for (guint i = 0; i < memo->warnings.found->len; i++)
        memo_number(memo, &g_array_index(memo->warnings.found, struct warning, i));
}

/* Counts in a message grow with the log, so it is known by its start. */
guint memo_number(struct memo *memo, const struct warning *warning)
{
    g_autofree char *key =
        g_strdup_printf("%d %" PRId64 " %.*s", warning->kind, warning->op,
                        (int)strcspn(warning->message, G_CSET_DIGITS), warning->message);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(memo->numbers, key));
    if (!number) {
        number = g_hash_table_size(memo->numbers) + 1;
        g_hash_table_insert(memo->numbers, g_steal_pointer(&key), GUINT_TO_POINTER(number));
    }
    return number;
}

bool memo_is_dismissed(struct memo *memo, const struct warning *warning)
{
    return g_hash_table_contains(memo->dismissed, GUINT_TO_POINTER(memo_number(memo, warning)));
}
