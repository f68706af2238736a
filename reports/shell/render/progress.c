#include "reports/shell/render/progress.h"

#include "reports/common/terminal.h"
#include "reports/shell/interrupt.h"
#include "store/read/scan.h"

#include <unistd.h>

enum { PERIOD_US = 100000 };

struct progress {
    struct log_reader *reader;
    const char *doing;
    int64_t last_op, due_us;
    bool is_shown;
};

static bool report(void *data)
{
    struct progress *progress = data;
    if (g_get_monotonic_time() >= progress->due_us) {
        double share = (double)scan_position(progress->reader) / (double)progress->last_op;
        terminal_progress(progress->doing, share);
        progress->due_us = g_get_monotonic_time() + PERIOD_US;
        progress->is_shown = true;
    }
    return interrupt_allows(NULL);
}

struct progress *progress_start(struct log_reader *reader, const char *doing)
{
    struct progress *progress = g_new(struct progress, 1);
    int64_t last_op = log_reader_last_op(reader);
    *progress = (struct progress){.reader = reader,
                                  .doing = doing,
                                  .last_op = MAX(last_op, 1),
                                  .due_us = g_get_monotonic_time() + PERIOD_US};
    if (isatty(STDERR_FILENO))
        log_reader_watch(reader, report, progress);
    return progress;
}

void progress_end(struct progress *progress)
{
    log_reader_watch(progress->reader, interrupt_allows, NULL);
    if (progress->is_shown)
        terminal_progress(progress->doing, 1);
    g_free(progress);
}
