#include "reports/shell/log_cache.h"

#include "analysis/query/totals.h"
#include "reports/common/warning_text.h"
#include "reports/shell/render/progress.h"

#include <inttypes.h>
#include <string.h>

struct log_cache *log_cache_new(void)
{
    struct log_cache *log_cache = g_new0(struct log_cache, 1);
    log_cache->numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    log_cache->dismissed = g_hash_table_new(NULL, NULL);
    return log_cache;
}

void log_cache_free(struct log_cache *log_cache)
{
    warnings_clear(&log_cache->warnings);
    g_clear_pointer(&log_cache->messages, g_ptr_array_unref);
    g_hash_table_unref(log_cache->numbers);
    g_hash_table_unref(log_cache->dismissed);
    g_free(log_cache);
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

void log_cache_count(struct log_cache *log_cache, struct log_reader *reader)
{
    struct moment now = moment_of(reader);
    if (is_same(&log_cache->counted, &now))
        return;
    G_GNUC_UNUSED g_autoptr(Progress) progress = progress_start(reader, "loading");
    g_autoptr(GArray) tallies = total_ops(reader, &FILTER_ALL);
    int64_t contents;
    log_cache->ops = total_sum(tallies).ops;
    log_cache->sites = total_count_sites(tallies);
    log_cache->arrays = scan_count_arrays(reader, &contents);
    now.is_set = log_reader_check(reader, NULL);
    log_cache->counted = now;
}

/* In a live log an op may have ended, or hung, though no other has begun. */
void log_cache_check(struct log_cache *log_cache, struct log_reader *reader)
{
    struct moment now = moment_of(reader);
    if (is_same(&log_cache->checked, &now) && !now.is_live)
        return;
    G_GNUC_UNUSED g_autoptr(Progress) progress = progress_start(reader, "checking");
    g_auto(Warnings) found = warnings_find(reader, 0);
    g_autoptr(GPtrArray) messages = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < found.found->len; i++)
        g_ptr_array_add(messages,
                        warning_message(reader, &g_array_index(found.found, struct warning, i)));
    if (!log_reader_check(reader, NULL))
        return;
    if (now.started_ns != log_cache->checked.started_ns) {
        g_hash_table_remove_all(log_cache->numbers);
        g_hash_table_remove_all(log_cache->dismissed);
    }
    struct warnings old = log_cache->warnings;
    log_cache->warnings = found;
    found = old;
    g_clear_pointer(&log_cache->messages, g_ptr_array_unref);
    log_cache->messages = g_steal_pointer(&messages);
    log_cache->checked = now;
    for (guint i = 0; i < log_cache->warnings.found->len; i++)
        log_cache_number(log_cache, &g_array_index(log_cache->warnings.found, struct warning, i));
}

const char *log_cache_message(const struct log_cache *log_cache, const struct warning *warning)
{
    return log_cache->messages->pdata[warning - (struct warning *)log_cache->warnings.found->data];
}

/* Counts in a message grow with the log, so it is known by its start. */
guint log_cache_number(struct log_cache *log_cache, const struct warning *warning)
{
    const char *message = log_cache_message(log_cache, warning);
    g_autofree char *key = g_strdup_printf("%d %" PRId64 " %.*s", warning->kind, warning->op,
                                           (int)strcspn(message, G_CSET_DIGITS), message);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(log_cache->numbers, key));
    if (!number) {
        number = g_hash_table_size(log_cache->numbers) + 1;
        g_hash_table_insert(log_cache->numbers, g_steal_pointer(&key), GUINT_TO_POINTER(number));
    }
    return number;
}

bool log_cache_is_dismissed(struct log_cache *log_cache, const struct warning *warning)
{
    return g_hash_table_contains(log_cache->dismissed,
                                 GUINT_TO_POINTER(log_cache_number(log_cache, warning)));
}
