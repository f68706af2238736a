#include "reports/shell/session.h"

#include "reports/shell/interrupt.h"
#include "store/read/open.h"

#include <unistd.h>

static void log_free(gpointer data)
{
    struct log *log = data;
    log_cache_free(log->log_cache);
    g_clear_pointer(&log->log_set, log_set_unref);
    g_clear_pointer(&log->aot, open_cache_free);
    g_free(log->path);
    g_free(log);
}

struct session *session_new(void)
{
    struct session *session = g_new0(struct session, 1);
    session->logs = g_ptr_array_new_with_free_func(log_free);
    session->live = live_new();
    return session;
}

void session_free(struct session *session)
{
    live_free(session->live);
    g_ptr_array_unref(session->logs);
    g_free(session);
}

static struct log *find_path(const struct session *session, const char *path)
{
    for (guint i = 0; i < session->logs->len; i++)
        if (g_str_equal(((struct log *)session->logs->pdata[i])->path, path))
            return session->logs->pdata[i];
    return NULL;
}

char *session_expand_path(const char *path)
{
    return g_str_has_prefix(path, "~/") ? g_strconcat(g_get_home_dir(), path + 1, NULL)
                                        : g_strdup(path);
}

size_t session_kind_length(const char *word)
{
    static const char *const kinds[] = {"aotCache", "trainingLog", "productionLog", NULL};
    g_autofree char *first = g_strndup(word, strcspn(word, "="));
    return g_strv_contains(kinds, first) && !g_file_test(word, G_FILE_TEST_EXISTS) ? strlen(first)
                                                                                   : 0;
}

static void load_aot_file(struct session *session, const struct aot_file *file)
{
    struct log *log = find_path(session, file->path);
    log = log && log->aot                             ? log
          : session->current && session->current->aot ? session->current
                                                      : NULL;
    for (guint i = session->logs->len; !log && i-- > 0;)
        log = ((struct log *)session->logs->pdata[i])->aot ? session->logs->pdata[i] : NULL;
    const GArray *others = log && file->kind == AOT_PRODUCTION_LOG ? log->aot->files : NULL;
    if (!log || !open_cache_add(log->aot, file)) {
        log =
            g_memdup2(&(struct log){g_strdup(file->path), log_cache_new(), .aot = open_cache_new()},
                      sizeof *log);
        g_ptr_array_add(session->logs, log);
        open_cache_add(log->aot, file);
        for (guint i = 0; others && i < others->len; i++)
            if (g_array_index(others, struct aot_file, i).kind != AOT_PRODUCTION_LOG)
                open_cache_add(log->aot, &g_array_index(others, struct aot_file, i));
    }
    session->current = log;
}

bool session_load(struct session *session, const char *typed, GError **error)
{
    size_t kind_length = strchr(typed, '=') ? session_kind_length(typed) : 0;
    g_autofree char *path = session_expand_path(typed + kind_length + (kind_length > 0));
    struct aot_file file =
        log_is_at(path) ? (struct aot_file){.kind = AOT_FOREIGN} : aot_file_at(path);
    if (file.kind != AOT_FOREIGN) {
        load_aot_file(session, &file);
        return true;
    }
    if (kind_length && access(path, R_OK) != 0)
        return fail_errno(error, "cannot read %s", path);
    if (kind_length || g_str_has_suffix(path, ".aot"))
        return fail(error,
                    "%s is not the map of an AOT cache, nor its training or production log; the "
                    "JVM writes those with -Xlog, as oplog(1) shows",
                    path);
    struct log *known = find_path(session, path),
               *log = known
                          ?: g_memdup2(&(struct log){.path = g_strdup(path),
                                                     .log_cache = log_cache_new()},
                                       sizeof *log);
    g_autoptr(LogReader) reader = log_open(log, error);
    if (reader)
        session->current = log;
    if (reader && !known)
        g_ptr_array_add(session->logs, log);
    else if (!known)
        log_free(log);
    return reader;
}

struct log *session_find(const struct session *session, const char *name, GError **error)
{
    struct log *log = find_path(session, name);
    guint64 number;
    if (!log && session->logs->len &&
        g_ascii_string_to_unsigned(name, 10, 1, session->logs->len, &number, NULL))
        log = session->logs->pdata[number - 1];
    if (!log)
        error_set(error, "'%s' is not a loaded log, nor the number of one; load lists them", name);
    return log;
}

void session_forget(struct session *session, struct log *log)
{
    bool was_current = log == session->current;
    g_ptr_array_remove(session->logs, log);
    if (was_current)
        session->current = session->logs->len ? session->logs->pdata[session->logs->len - 1] : NULL;
}

struct log_reader *log_open(struct log *log, GError **error)
{
    if (log->aot) {
        error_set(error, "%s is about an AOT cache, and has no ops", log->path);
        return NULL;
    }
    if (log->log_set && !log_set_is_current(log->log_set))
        g_clear_pointer(&log->log_set, log_set_unref);
    struct log_reader *reader = log->log_set ? log_reader_open_log_set(log->log_set, error)
                                             : log_reader_open(log->path, error);
    if (reader && !log->log_set && log_reader_log_set(reader))
        log->log_set = log_set_ref(log_reader_log_set(reader));
    if (reader)
        log_reader_watch(reader, interrupt_allows, NULL);
    return reader;
}
