#include "user/calls/call_limit.h"

#include "base/text.h"

/* Counting a call slows the program as much as storing it does. */
enum { MOST_COUNTED = 1000000, HOTTEST = 5 };

struct call_count {
    const struct traced_function *traced; /* NULL until it is called */
    int64_t calls;
    bool is_stored;
};

struct call_limit {
    struct tracer *tracer;
    struct log_writer *writer;
    struct messages *messages;
    int64_t most, calls;
    GArray *tallies; /* by number */
    struct loss unflushed;
};

struct call_limit *call_limit_new(struct tracer *tracer, struct log_writer *writer,
                                  struct messages *messages, int64_t most_calls)
{
    struct call_limit call_limit = {
        tracer,
        writer,
        messages,
        most_calls,
        .tallies = g_array_new(FALSE, TRUE, sizeof(struct call_count)),
        .unflushed = {.kind = LOSS_CALLS, .message = "calls past --max-calls"}};
    return g_memdup2(&call_limit, sizeof call_limit);
}

void call_limit_free(struct call_limit *call_limit)
{
    g_array_unref(call_limit->tallies);
    g_free(call_limit);
}

static gint hottest_first(gconstpointer first, gconstpointer second)
{
    const struct call_count *a = first, *b = second;
    return (a->calls < b->calls) - (a->calls > b->calls);
}

/* Overloads, and copies in other processes, have one bare name and go out with one glob. */
static GArray *by_bare_name(const GArray *tallies)
{
    GArray *merged = g_array_new(FALSE, FALSE, sizeof(struct call_count));
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < tallies->len; i++) {
        const struct call_count *call_count = &g_array_index(tallies, struct call_count, i);
        if (!call_count->traced)
            continue;
        gpointer bare = (gpointer)call_count->traced->bare;
        guint position = GPOINTER_TO_UINT(g_hash_table_lookup(positions, bare));
        if (position)
            g_array_index(merged, struct call_count, position - 1).calls += call_count->calls;
        else
            g_hash_table_insert(positions, bare,
                                GUINT_TO_POINTER(g_array_append_vals(merged, call_count, 1)->len));
    }
    g_array_sort(merged, hottest_first);
    return merged;
}

static void name_hottest(const struct call_limit *call_limit, const char *rest)
{
    g_autofree char *most = text_count(call_limit->most, "call");
    g_autofree char *more = text_count(call_limit->calls - call_limit->most, NULL);
    messages_say(call_limit->messages,
                 "the log keeps the first %s (--max-calls); %s more were counted%s. To leave the "
                 "hottest out, add:",
                 most, more, rest);
    g_autoptr(GArray) tallies = by_bare_name(call_limit->tallies);
    for (guint i = 0; i < MIN(tallies->len, HOTTEST); i++) {
        const struct call_count *call_count = &g_array_index(tallies, struct call_count, i);
        g_autofree char *glob = g_strconcat("!", call_count->traced->bare, NULL);
        g_autofree char *word = g_shell_quote(glob);
        g_autofree char *calls = text_count(call_count->calls, "call");
        messages_say(call_limit->messages, "  --trace-calls %s  # %s", word, calls);
    }
}

static bool has_ended(const struct call_limit *call_limit)
{
    return call_limit->calls - call_limit->most >= MOST_COUNTED;
}

static void leave_out(struct call_limit *call_limit, int64_t op)
{
    if (!call_limit->unflushed.count++)
        call_limit->unflushed.op = op;
    if (!has_ended(call_limit))
        return;
    tracer_stop(call_limit->tracer);
    name_hottest(call_limit, ", and then the tracing ended");
    log_writer_add_loss(
        call_limit->writer,
        &(struct loss){LOSS_CALLS, "all later calls, which were not counted", 0, op});
}

const struct function *call_limit_admit(struct call_limit *call_limit, uint32_t number, int64_t op)
{
    const struct traced_function *traced = tracer_function(call_limit->tracer, number);
    if (!traced || has_ended(call_limit))
        return NULL;
    if (number >= call_limit->tallies->len)
        g_array_set_size(call_limit->tallies, number + 1);
    struct call_count *call_count = &g_array_index(call_limit->tallies, struct call_count, number);
    call_count->traced = traced;
    call_count->calls++;
    if (++call_limit->calls > call_limit->most) {
        leave_out(call_limit, op);
        return NULL;
    }
    if (!call_count->is_stored)
        log_writer_add_function(call_limit->writer, &traced->function);
    call_count->is_stored = true;
    return &traced->function;
}

void call_limit_flush(struct call_limit *call_limit)
{
    if (call_limit->unflushed.count)
        log_writer_add_loss(call_limit->writer, &call_limit->unflushed);
    call_limit->unflushed.count = 0;
}

void call_limit_finish(struct call_limit *call_limit)
{
    if (call_limit->calls > call_limit->most && !has_ended(call_limit))
        name_hottest(call_limit, "");
}
