#include "reports/shell/status.h"

#include "base/text.h"
#include "reports/shell/interrupt.h"
#include "reports/shell/stop.h"
#include "reports/terminal.h"

#include <inttypes.h>

static void print_count(int64_t count, const char *noun)
{
    g_autofree char *text = text_count(count, noun);
    terminal_print(STYLE_PLAIN, "%s, ", text);
}

static void print_warnings(struct memory *memory)
{
    if (!memory->checked.is_set) {
        terminal_print(STYLE_PLAIN, "not checked for warnings");
        return;
    }
    int64_t count = 0;
    for (guint i = 0; i < memory->warnings.found->len; i++)
        count +=
            !memory_is_dismissed(memory, &g_array_index(memory->warnings.found, struct warning, i));
    g_autofree char *text = text_count(count, "warning");
    terminal_print(count ? STYLE_PROBLEM : STYLE_GOOD, "%s", text);
    if (memory->checked.last_op != memory->counted.last_op)
        terminal_print(STYLE_PLAIN, " in the first %" PRId64, memory->checked.last_op + 1);
}

/* A log that goes on growing is checked only when asked, since that may take seconds. */
void status_print(struct session *session)
{
    struct log *log = session->current;
    if (!log) {
        terminal_line("No log is loaded; open one with load FILE, or record one with run COMMAND");
        return;
    }
    int64_t stopped = stop_op(session);
    g_autoptr(GError) error = NULL;
    g_autoptr(LogReader) reader = log_open(log, &error);
    struct memory *memory = log->memory;
    bool is_live = reader && log_reader_run(reader)->is_live;
    if (reader && !log->is_too_slow) {
        memory_count(memory, reader);
        if (!is_live || !memory->checked.is_set ||
            memory->checked.started_ns != memory->counted.started_ns)
            memory_check(memory, reader);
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
        if (memory->counted.is_set) {
            print_count(memory->ops, "op");
            print_count(memory->sites, "site");
            print_count(memory->arrays, "array");
        }
        print_warnings(memory);
    }
    terminal_newline();
}
