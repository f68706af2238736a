#include "reports/shell/session.h"

#include "reports/shell/interrupt.h"

static void log_free(gpointer data)
{
    struct log *log = data;
    g_free(log->path);
    g_free(log);
}

struct session *session_new(void)
{
    struct session *session = g_new0(struct session, 1);
    session->logs = g_ptr_array_new_with_free_func(log_free);
    return session;
}

void session_free(struct session *session)
{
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

bool session_load(struct session *session, const char *path, GError **error)
{
    g_autoptr(LogReader) reader = log_reader_open(path, error);
    if (!reader)
        return false;
    session->current = find_path(session, path);
    if (!session->current) {
        struct log log = {g_strdup(path), log_reader_run(reader)->started_ns};
        g_ptr_array_add(session->logs, session->current = g_memdup2(&log, sizeof log));
    }
    return true;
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

static bool goes_on(G_GNUC_UNUSED void *unused)
{
    return !interrupt_pending();
}

struct log_reader *log_open(struct log *log, GError **error)
{
    struct log_reader *reader = log_reader_open(log->path, error);
    if (!reader)
        return NULL;
    log_reader_watch(reader, goes_on, NULL);
    log->started_ns = log_reader_run(reader)->started_ns;
    return reader;
}
