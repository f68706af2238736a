#include "reports/shell/memory.h"

#include "analysis/tally.h"
#include "reports/shell/progress.h"

#include <inttypes.h>
#include <string.h>

struct memory *memory_new(void)
{
    struct memory *memory = g_new0(struct memory, 1);
    memory->numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    memory->dismissed = g_hash_table_new(NULL, NULL);
    return memory;
}

void memory_free(struct memory *memory)
{
    warnings_clear(&memory->warnings);
    g_hash_table_unref(memory->numbers);
    g_hash_table_unref(memory->dismissed);
    g_free(memory);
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

void memory_count(struct memory *memory, struct log_reader *reader)
{
    struct moment now = moment_of(reader);
    if (is_same(&memory->counted, &now))
        return;
    G_GNUC_UNUSED g_autoptr(Progress) progress = progress_start(reader, "loading");
    g_autoptr(GArray) tallies = tally_ops(reader, &FILTER_ALL);
    int64_t contents;
    memory->ops = tally_sum(tallies).ops;
    memory->sites = tally_count_sites(tallies);
    memory->arrays = survey_count_arrays(reader, &contents);
    now.is_set = log_reader_check(reader, NULL);
    memory->counted = now;
}

/* In a live log an op may have ended, or hung, though no other has begun. */
void memory_check(struct memory *memory, struct log_reader *reader)
{
    struct moment now = moment_of(reader);
    if (is_same(&memory->checked, &now) && !now.is_live)
        return;
    G_GNUC_UNUSED g_autoptr(Progress) progress = progress_start(reader, "checking");
    g_auto(Warnings) found = warnings_find(reader, 0);
    if (!log_reader_check(reader, NULL))
        return;
    if (now.started_ns != memory->checked.started_ns) {
        g_hash_table_remove_all(memory->numbers);
        g_hash_table_remove_all(memory->dismissed);
    }
    struct warnings old = memory->warnings;
    memory->warnings = found;
    found = old;
    memory->checked = now;
    for (guint i = 0; i < memory->warnings.found->len; i++)
        memory_number(memory, &g_array_index(memory->warnings.found, struct warning, i));
}

/* Counts in a message grow with the log, so it is known by its start. */
guint memory_number(struct memory *memory, const struct warning *warning)
{
    g_autofree char *key =
        g_strdup_printf("%d %" PRId64 " %.*s", warning->kind, warning->op,
                        (int)strcspn(warning->message, G_CSET_DIGITS), warning->message);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(memory->numbers, key));
    if (!number) {
        number = g_hash_table_size(memory->numbers) + 1;
        g_hash_table_insert(memory->numbers, g_steal_pointer(&key), GUINT_TO_POINTER(number));
    }
    return number;
}

bool memory_is_dismissed(struct memory *memory, const struct warning *warning)
{
    return g_hash_table_contains(memory->dismissed,
                                 GUINT_TO_POINTER(memory_number(memory, warning)));
}
