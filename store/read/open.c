#include "store/read/open.h"

#include "store/read/merge.h"

/* A reader vouches for each before the merge runs statements on it. */
static bool check_logs(struct log_set *log_set, GError **error)
{
    g_autoptr(GHashTable) by_start = g_hash_table_new(NULL, NULL);
    log_set->started_ns = g_new(int64_t, g_strv_length(log_set->logs));
    for (char **log = log_set->logs; *log; log++) {
        g_autoptr(LogReader) reader = log_reader_open_file(*log, error);
        if (!reader)
            return false;
        const struct run *run = log_reader_run(reader);
        const char *twin = g_hash_table_lookup(by_start, GSIZE_TO_POINTER(run->started_ns));
        if (twin)
            return fail(error, "%s and %s are the same recording; keep one in the folder", twin,
                        *log);
        g_hash_table_insert(by_start, GSIZE_TO_POINTER(run->started_ns), *log);
        log_set->started_ns[log - log_set->logs] = run->started_ns;
        log_set->is_live |= run->is_live;
    }
    return log_set->logs[0] ||
           fail(error,
                "%s is not an oplog log, nor a folder that holds any; record one with oplog-bpf",
                log_set->folder);
}

static bool merge(struct log_set *log_set, GError **error)
{
    if (!scratch_open(&log_set->scratch, error))
        return false;
    log_set->merged = g_build_filename(log_set->scratch.path, "merged.db", NULL);
    return merge_logs(log_set, error);
}

struct log_reader *log_reader_open(const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return log_reader_open_file(path, error);
    struct log_set *log_set = log_set_list(path, error);
    bool is_ready =
        log_set && check_logs(log_set, error) && (!log_set->logs[1] || merge(log_set, error));
    struct log_reader *reader = is_ready ? log_reader_open_log_set(log_set, error) : NULL;
    g_clear_pointer(&log_set, log_set_unref);
    return reader;
}
