#include "user/calls/call_limit.h"

#include "base/text.h"

/* Counting a call slows the program as much as storing it does. */
enum { MOST_COUNTED = 1000000, HOTTEST = 5 };

struct tally {
    const struct traced_function *traced; /* NULL until it is called */
    int64_t calls;
    bool is_stored;
};

struct flood {
    struct tracer *tracer;
    struct log_writer *writer;
    struct voice *voice;
    int64_t most, calls;
    GArray *tallies; /* by number */
    struct loss unflushed;
};

struct flood *flood_new(struct tracer *tracer, struct log_writer *writer, struct voice *voice,
                        int64_t most_calls)
{
    struct flood flood = {tracer,
                          writer,
                          voice,
                          most_calls,
                          .tallies = g_array_new(FALSE, TRUE, sizeof(struct tally)),
                          .unflushed = {LOSS_CALLS, "calls past --max-calls"}};
    return g_memdup2(&flood, sizeof flood);
}

void flood_free(struct flood *flood)
{
    g_array_unref(flood->tallies);
    g_free(flood);
}

static gint hottest_first(gconstpointer first, gconstpointer second)
{
    const struct tally *a = first, *b = second;
    return (a->calls < b->calls) - (a->calls > b->calls);
}

/* Overloads, and copies in other processes, have one bare name and go out with one glob. */
static GArray *by_bare_name(const GArray *tallies)
{
    GArray *merged = g_array_new(FALSE, FALSE, sizeof(struct tally));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < tallies->len; i++) {
        const struct tally *tally = &g_array_index(tallies, struct tally, i);
        if (!tally->traced)
            continue;
        gpointer bare = (gpointer)tally->traced->bare;
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, bare));
        if (place)
            g_array_index(merged, struct tally, place - 1).calls += tally->calls;
        else
            g_hash_table_insert(places, bare,
                                GUINT_TO_POINTER(g_array_append_vals(merged, tally, 1)->len));
    }
    g_array_sort(merged, hottest_first);
    return merged;
}

static void name_hottest(const struct flood *flood, const char *rest)
{
    g_autofree char *most = text_count(flood->most, "call");
    g_autofree char *more = text_count(flood->calls - flood->most, NULL);
    voice_say(flood->voice,
              "the log keeps the first %s (--max-calls); %s more were counted%s. To leave the "
              "hottest out, add:",
              most, more, rest);
    g_autoptr(GArray) tallies = by_bare_name(flood->tallies);
    for (guint i = 0; i < MIN(tallies->len, HOTTEST); i++) {
        const struct tally *tally = &g_array_index(tallies, struct tally, i);
        g_autofree char *glob = g_strconcat("!", tally->traced->bare, NULL);
        g_autofree char *word = g_shell_quote(glob);
        g_autofree char *calls = text_count(tally->calls, "call");
        voice_say(flood->voice, "  --trace-calls %s  # %s", word, calls);
    }
}

static bool has_ended(const struct flood *flood)
{
    return flood->calls - flood->most >= MOST_COUNTED;
}

static void leave_out(struct flood *flood, int64_t op)
{
    if (!flood->unflushed.count++)
        flood->unflushed.op = op;
    if (!has_ended(flood))
        return;
    tracer_stop(flood->tracer);
    name_hottest(flood, ", and then the tracing ended");
    log_writer_add_loss(
        flood->writer,
        &(struct loss){LOSS_CALLS, "all later calls, which were not counted", 0, op});
}

const struct function *flood_admit(struct flood *flood, uint32_t number, int64_t op)
{
    const struct traced_function *traced = tracer_function(flood->tracer, number);
    if (!traced || has_ended(flood))
        return NULL;
    if (number >= flood->tallies->len)
        g_array_set_size(flood->tallies, number + 1);
    struct tally *tally = &g_array_index(flood->tallies, struct tally, number);
    tally->traced = traced;
    tally->calls++;
    if (++flood->calls > flood->most) {
        leave_out(flood, op);
        return NULL;
    }
    if (!tally->is_stored)
        log_writer_add_function(flood->writer, &traced->function);
    tally->is_stored = true;
    return &traced->function;
}

void flood_flush(struct flood *flood)
{
    if (flood->unflushed.count)
        log_writer_add_loss(flood->writer, &flood->unflushed);
    flood->unflushed.count = 0;
}

void flood_finish(struct flood *flood)
{
    if (flood->calls > flood->most && !has_ended(flood))
        name_hottest(flood, "");
}
