#include "store/read/log_set.h"

#include "base/text.h"
#include "store/read/merge.h"
#include "store/read/reader.h"

#include <inttypes.h>
#include <sys/stat.h>

/* What is named like a log counts even if it is none, so that it is refused and not passed over. */
static GStrv list_logs(const char *folder)
{
    g_autoptr(GTree) paths = g_tree_new_full(text_compare, NULL, g_free, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (name[0] != '.' && !g_str_has_suffix(name, ".old") && !g_str_has_suffix(name, ".json") &&
            (g_str_has_suffix(name, ".db") ? !g_file_test(path, G_FILE_TEST_IS_DIR)
                                           : log_is_at(path)))
            g_tree_insert(paths, g_steal_pointer(&path), NULL);
    }
    g_autoptr(GStrvBuilder) sorted = g_strv_builder_new();
    for (GTreeNode *node = g_tree_node_first(paths); node; node = g_tree_node_next(node))
        g_strv_builder_add(sorted, g_tree_node_key(node));
    return g_strv_builder_end(sorted);
}

bool job_is_at(const char *path)
{
    g_auto(GStrv) logs = list_logs(path);
    return logs[0];
}

static char *stamp_of(char *const *logs, int64_t *bytes)
{
    GString *stamp = g_string_new(NULL);
    for (*bytes = 0; *logs; logs++) {
        g_autofree char *wal = g_strconcat(*logs, "-wal", NULL);
        const char *files[] = {*logs, wal};
        for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
            struct stat file = {0};
            stat(files[i], &file);
            *bytes += file.st_size;
            if (file.st_size)
                g_string_append_printf(stamp, "%s %jd %jd.%ld\n", files[i], (intmax_t)file.st_size,
                                       (intmax_t)file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
        }
    }
    return g_string_free(stamp, FALSE);
}

/* A reader vouches for each before the merge runs statements on it. */
static bool check_logs(struct job *job, GError **error)
{
    g_autoptr(GHashTable) by_start = g_hash_table_new(NULL, NULL);
    job->started_ns = g_new(int64_t, g_strv_length(job->logs));
    for (char **log = job->logs; *log; log++) {
        g_autoptr(LogReader) reader = log_reader_open(*log, error);
        if (!reader)
            return false;
        const struct run *run = log_reader_run(reader);
        const char *twin = g_hash_table_lookup(by_start, GSIZE_TO_POINTER(run->started_ns));
        if (twin)
            return fail(error, "%s and %s are the same recording; keep one in the folder", twin,
                        *log);
        g_hash_table_insert(by_start, GSIZE_TO_POINTER(run->started_ns), *log);
        job->started_ns[log - job->logs] = run->started_ns;
        job->is_live |= run->is_live;
    }
    return job->logs[0] ||
           fail(error,
                "%s is not an oplog log, nor a folder that holds any; record one with oplog-bpf",
                job->folder);
}

static bool merge(struct job *job, GError **error)
{
    if (!scratch_open(&job->scratch, error))
        return false;
    job->merged = g_build_filename(job->scratch.path, "merged.db", NULL);
    return merge_logs(job, error);
}

struct log_reader *job_open_log(const struct job *job, size_t index, GError **error)
{
    g_autoptr(LogReader) reader = log_reader_open(job->logs[index], error);
    if (!reader || log_reader_run(reader)->started_ns == job->started_ns[index])
        return g_steal_pointer(&reader);
    error_set(error, "%s has just been replaced by a new recording; try again", job->logs[index]);
    return NULL;
}

struct job *job_open(const char *folder, GError **error)
{
    if (access(folder, R_OK | X_OK) != 0) {
        error_set_errno(error, "cannot read %s", folder);
        return NULL;
    }
    struct job *job = g_atomic_rc_box_new0(struct job);
    job->folder = g_strdup(folder);
    job->logs = list_logs(folder);
    job->stamp = stamp_of(job->logs, &job->bytes);
    if (!check_logs(job, error) || (job->logs[1] && !merge(job, error)))
        g_clear_pointer(&job, job_unref);
    return job;
}

struct job *job_ref(struct job *job)
{
    return g_atomic_rc_box_acquire(job);
}

static void job_clear(gpointer data)
{
    struct job *job = data;
    scratch_close(&job->scratch);
    g_free(job->folder);
    g_strfreev(job->logs);
    g_free(job->started_ns);
    g_free(job->merged);
    g_free(job->stamp);
}

void job_unref(struct job *job)
{
    g_atomic_rc_box_release_full(job, job_clear);
}

bool job_is_current(const struct job *job)
{
    g_auto(GStrv) logs = list_logs(job->folder);
    g_autofree char *stamp = stamp_of(logs, &(int64_t){0});
    return g_str_equal(stamp, job->stamp);
}
