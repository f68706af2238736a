#include "store/read/log_set.h"

#include "base/text.h"
#include "store/identify.h"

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

bool log_set_is_at(const char *path)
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

struct log_set *log_set_list(const char *folder, GError **error)
{
    if (access(folder, R_OK | X_OK) != 0) {
        error_set_errno(error, "cannot read %s", folder);
        return NULL;
    }
    struct log_set *log_set = g_atomic_rc_box_new0(struct log_set);
    log_set->folder = g_strdup(folder);
    log_set->logs = list_logs(folder);
    log_set->stamp = stamp_of(log_set->logs, &log_set->bytes);

    return log_set;
}

struct log_set *log_set_ref(struct log_set *log_set)
{
    return g_atomic_rc_box_acquire(log_set);
}

static void log_set_clear(gpointer data)
{
    struct log_set *log_set = data;
    scratch_close(&log_set->scratch);
    g_free(log_set->folder);
    g_strfreev(log_set->logs);
    g_free(log_set->started_ns);
    g_free(log_set->merged);
    g_free(log_set->stamp);
}

void log_set_unref(struct log_set *log_set)
{
    g_atomic_rc_box_release_full(log_set, log_set_clear);
}

bool log_set_is_current(const struct log_set *log_set)
{
    g_auto(GStrv) logs = list_logs(log_set->folder);
    g_autofree char *stamp = stamp_of(logs, &(int64_t){0});
    return g_str_equal(stamp, log_set->stamp);
}
