#include "user/crashes/hangs.h"

#include "reports/common/incident_text.h"
#include "store/read/scan.h"
#include "user/crashes/threads.h"

#include <stdatomic.h>

enum { NOT_ASKED = -1 };

struct inquiry {
    struct libraries *libraries;
    enum snapshot_kind kind;
    int64_t at_ns;
    GArray *running; /* all that were; the first `wanted` are the ones to report */
    guint wanted;
    GPtrArray *snapshots;
    _Atomic bool is_done;
};

struct hangs {
    struct log_writer *writer;
    struct catalog *catalog;
    struct messages *messages;
    int64_t after_ns;
    _Atomic int64_t asked_ns;
    int64_t checked_ns; /* ops that were overdue by then have been reported */
    struct inquiry *inquiry;
    GThread *thread;
};

struct hangs *hangs_new(struct log_writer *writer, struct catalog *catalog,
                        struct messages *messages, int64_t after_ns)
{
    struct hangs *hangs = g_new(struct hangs, 1);
    *hangs = (struct hangs){.writer = writer,
                            .catalog = catalog,
                            .messages = messages,
                            .after_ns = after_ns,
                            .asked_ns = NOT_ASKED};
    return hangs;
}

void hangs_ask(struct hangs *hangs, int64_t at_ns)
{
    hangs->asked_ns = at_ns;
}

bool hangs_are_watched(const struct hangs *hangs)
{
    return hangs->after_ns || hangs->asked_ns != NOT_ASKED || hangs->inquiry;
}

static gpointer inquire(gpointer data)
{
    struct inquiry *inquiry = data;
    inquiry->snapshots =
        threads_snapshot(inquiry->libraries, inquiry->running, inquiry->wanted,
                         &(struct snapshot){inquiry->kind, .at_ns = inquiry->at_ns});
    inquiry->is_done = true;
    return NULL;
}

static void inquiry_free(struct inquiry *inquiry)
{
    g_ptr_array_unref(inquiry->snapshots);
    g_array_unref(inquiry->running);
    g_free(inquiry);
}

static bool is_running(const GArray *running, int64_t op)
{
    for (guint i = 0; i < running->len; i++)
        if (g_array_index(running, struct running, i).op == op)
            return true;
    return false;
}

static void say(const struct hangs *hangs, const struct inquiry *inquiry)
{
    g_autoptr(LogReader) reader = log_writer_read(hangs->writer);
    for (guint i = 0; reader && i < inquiry->wanted; i++) {
        g_autoptr(Op) op =
            log_reader_op(reader, g_array_index(inquiry->running, struct running, i).op);
        const GPtrArray *snapshots = op ? log_reader_snapshots(reader, op->id) : NULL;
        if (!snapshots)
            continue;
        struct op_header op_header = op_header_of(op);
        g_autofree char *where = op_header_text(&op_header);
        g_autofree char *what = incident_hang_text(op, snapshots);
        messages_say(hangs->messages, "%s: %s: %s",
                     inquiry->kind == SNAPSHOT_HANG ? "hang" : "running", where, what);
        g_auto(GStrv) lines = incident_details(reader, op);
        for (char **line = lines; *line; line++)
            messages_say(hangs->messages, "%s", *line);
    }
}

/* An op that has ended since may have done so before its threads were sampled. */
static void conclude(struct hangs *hangs, const GArray *running)
{
    g_clear_pointer(&hangs->thread, g_thread_join);
    struct inquiry *inquiry = g_steal_pointer(&hangs->inquiry);
    for (guint i = 0; i < inquiry->snapshots->len; i++) {
        struct snapshot *snapshot = inquiry->snapshots->pdata[i];
        bool is_stale = !is_running(running, snapshot->op);
        if (is_stale) {
            g_array_set_size(snapshot->frames, 0);
            snapshot->state = NULL;
            snapshot->cut = "the op ended while it was being looked at";
        }
        if (!is_stale || !snapshot->is_worker)
            log_writer_add_snapshot(hangs->writer, snapshot);
    }
    if (log_writer_commit(hangs->writer, NULL))
        say(hangs, inquiry);
    inquiry_free(inquiry);
}

static void begin(struct hangs *hangs, const GArray *running, int64_t now_ns, bool was_asked)
{
    struct inquiry inquiry = {.libraries = catalog_libraries(hangs->catalog),
                              .kind = was_asked ? SNAPSHOT_ASKED : SNAPSHOT_HANG,
                              .at_ns = now_ns,
                              .running = g_array_new(FALSE, FALSE, sizeof(struct running))};
    for (guint i = 0; i < running->len; i++) {
        const struct running *op = &g_array_index(running, struct running, i);
        bool is_wanted = was_asked || (now_ns - op->start_ns >= hangs->after_ns &&
                                       hangs->checked_ns - op->start_ns < hangs->after_ns);
        g_array_insert_vals(inquiry.running, is_wanted ? inquiry.wanted++ : i, op, 1);
    }
    hangs->checked_ns = was_asked ? hangs->checked_ns : MAX(hangs->checked_ns, now_ns);
    if (!inquiry.wanted) {
        if (was_asked)
            messages_say(hangs->messages, "no op is running; jstack PID shows what Java is doing");
        g_array_unref(inquiry.running);
        return;
    }
    hangs->inquiry = g_memdup2(&inquiry, sizeof inquiry);
    hangs->thread = g_thread_new("oplog-hangs", inquire, hangs->inquiry);
}

void hangs_check(struct hangs *hangs, const GArray *running, int64_t now_ns)
{
    if (hangs->inquiry && hangs->inquiry->is_done)
        conclude(hangs, running);
    if (hangs->inquiry)
        return;
    bool was_asked = hangs->asked_ns != NOT_ASKED && now_ns >= hangs->asked_ns;
    if (was_asked)
        hangs->asked_ns = NOT_ASKED;
    if (was_asked || hangs->after_ns)
        begin(hangs, running, now_ns, was_asked);
}

void hangs_finish(struct hangs *hangs, const GArray *running)
{
    if (hangs->inquiry)
        conclude(hangs, running);
}

void hangs_free(struct hangs *hangs)
{
    g_clear_pointer(&hangs->thread, g_thread_join);
    g_clear_pointer(&hangs->inquiry, inquiry_free);
    g_free(hangs);
}
