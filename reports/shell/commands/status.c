#include "reports/shell/commands/status.h"

#include "base/text.h"
#include "reports/common/terminal.h"
#include "reports/shell/aot/commands.h"
#include "reports/shell/interrupt.h"
#include "reports/shell/live/stop.h"

#include <inttypes.h>

static void print_count(int64_t count, const char *noun)
{
    g_autofree char *text = text_count(count, noun);
    terminal_print(STYLE_PLAIN, "%s, ", text);
}

static void print_warnings(struct log_cache *log_cache)
{
    if (!log_cache->checked.is_set) {
        terminal_print(STYLE_PLAIN, "not checked for warnings");
        return;
    }
    int64_t count = 0;
    for (guint i = 0; i < log_cache->warnings.found->len; i++)
        count += !log_cache_is_dismissed(
            log_cache, &g_array_index(log_cache->warnings.found, struct warning, i));
    g_autofree char *text = text_count(count, "warning");
    terminal_print(count ? STYLE_PROBLEM : STYLE_GOOD, "%s", text);
    if (log_cache->checked.last_op != log_cache->counted.last_op)
        terminal_print(STYLE_PLAIN, " in the first %" PRId64, log_cache->checked.last_op + 1);
}

static void print_cache(const struct log *log)
{
    g_autoptr(GError) error = NULL;
    bool is_read = open_cache_read(log->aot, &error);
    terminal_print(STYLE_NAME, "%s", log->path);
    terminal_print(STYLE_KIND, " (AOT cache)");
    terminal_print(STYLE_PLAIN, ": ");
    if (is_read)
        aot_print_status(log->aot);
    else
        terminal_print(STYLE_PROBLEM, "%s", error->message);
    terminal_newline();
}

/* A log that goes on growing is checked only when asked, since that may take seconds. */
void status_print(struct session *session)
{
    struct log *log = session->current;
    if (!log) {
        terminal_line("No log is loaded; open one with load FILE, or record one with run COMMAND");
        return;
    }
    if (log->aot) {
        print_cache(log);
        return;
    }
    int64_t stopped = stop_op(session);
    g_autoptr(GError) error = NULL;
    g_autoptr(LogReader) reader = log_open(log, &error);
    struct log_cache *log_cache = log->log_cache;
    bool is_live = reader && log_reader_run(reader)->is_live;
    if (reader && !log->is_too_slow) {
        log_cache_count(log_cache, reader);
        if (!is_live || !log_cache->checked.is_set ||
            log_cache->checked.started_ns != log_cache->counted.started_ns)
            log_cache_check(log_cache, reader);
        log->is_too_slow = interrupt_pending();
        if (!log->is_too_slow)
            log_reader_check(reader, &error);
    }
    terminal_print(STYLE_NAME, "%s", log->path);
    if (stopped != NO_OP)
        terminal_print(STYLE_KIND, " (stopped at op %" PRId64 ")", stopped);
    else if (is_live)
        terminal_print(STYLE_KIND, " (being written)");
    terminal_print(STYLE_PLAIN, ": ");
    if (error) {
        terminal_print(STYLE_PROBLEM, "%s", error->message);
    } else {
        if (log_cache->counted.is_set) {
            print_count(log_cache->ops, "op");
            print_count(log_cache->sites, "site");
            print_count(log_cache->arrays, "array");
        }
        print_warnings(log_cache);
    }
    terminal_newline();
}
