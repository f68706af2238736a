#include "replay/survey.h"

#include <xxhash.h>

/* A sample has the first two of each kind of op, and then ever rarer ones: the 9th, the 65th. */
enum { SAMPLE_BITS = 3 };
enum { TIMED_RUNS = 3, MOST_TROUBLES = 3, PROGRESS_US = 100000 };

struct pass {
    struct survey *survey;
    struct log_reader *reader;
    struct recent_values *recent;
    const struct survey_options *options;
    GHashTable *counts;    /* of each kind of op, and of troubles; by a hash */
    GHashTable *rows;      /* of findings, skips and times, from 1; by a hash */
    GHashTable *libraries; /* by process; NULL for one that has none */
};

enum key_kind { KEY_SAMPLE, KEY_TROUBLE, KEY_FINDING, KEY_SKIP, KEY_TIME };

#define HASH_OF(...) XXH3_64bits((uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}))
#define KEY_OF(...) GSIZE_TO_POINTER(HASH_OF(__VA_ARGS__))

static gsize count_of(const struct pass *pass, gpointer key)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(pass->counts, key));
}

static void count_one(struct pass *pass, gpointer key)
{
    g_hash_table_insert(pass->counts, key, GSIZE_TO_POINTER(count_of(pass, key) + 1));
}

/* The row of a list that has a key, which is all zeros if it is new. */
static gpointer row_of(struct pass *pass, GArray *list, gpointer key)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(pass->rows, key));
    if (!number)
        g_hash_table_insert(pass->rows, key,
                            GUINT_TO_POINTER(number = g_array_set_size(list, list->len + 1)->len));
    return list->data + (gsize)(number - 1) * g_array_get_element_size(list);
}

static gpointer kind_of(const struct op *op)
{
    uint64_t hash = HASH_OF(KEY_SAMPLE, (uintptr_t)op->name, (uintptr_t)op->stack, op->status);
    for (enum side side = INPUTS; side < SIDES; side++)
        for (unsigned i = 0; i < op->counts[side]; i++)
            hash = HASH_OF(hash, (uintptr_t)op->arrays[side][i].layout);
    return GSIZE_TO_POINTER(hash);
}

static bool is_sampled(gsize earlier)
{
    return !earlier || (!(earlier & (earlier - 1)) && __builtin_ctzl(earlier) % SAMPLE_BITS == 0);
}

static void skip(struct pass *pass, const struct op *op, enum skip reason)
{
    struct skipped_ops *row =
        row_of(pass, pass->survey->skipped, KEY_OF(KEY_SKIP, (uintptr_t)op->name, reason));
    *row = (struct skipped_ops){op->name, reason, row->count + 1};
}

static gpointer trouble_key(const struct op *op)
{
    return KEY_OF(KEY_TROUBLE, (uintptr_t)op->name);
}

static void add_finding(struct pass *pass, const struct op *op, struct replay_finding found)
{
    const struct deviation *deviation = &found.deviation;
    struct replay_finding *row =
        row_of(pass, pass->survey->findings,
               KEY_OF(KEY_FINDING, (uintptr_t)op->name, (uintptr_t)op->stack, deviation->check,
                      deviation->reply.outcome, (uintptr_t)found.library));
    if (!row->count)
        *row = found;
    row->count++;
}

static void note_replayed(struct pass *pass, const struct op *op, const struct replayed *all,
                          guint count)
{
    struct survey *survey = pass->survey;
    bool is_same = true, is_compared = true, has_trouble = false;
    for (const struct replayed *each = all; each < all + count; each++) {
        is_same &= each->has_same_bits;
        is_compared &= each->is_compared;
        for (unsigned i = 0; i < each->count; i++)
            has_trouble |= each->deviations[i].reply.outcome >= OUTCOME_CRASHED;
    }
    survey->replayed++;
    survey->same_bits += is_same;
    survey->uncompared += !is_compared;
    survey->own_ns += CLAMP(op->duration_ns, 0, INT64_MAX - survey->own_ns);
    if (has_trouble)
        count_one(pass, trouble_key(op));
}

static struct native_library *own_library(struct pass *pass, const struct process *process)
{
    struct survey *survey = pass->survey;
    gpointer library;
    if (!g_hash_table_lookup_extended(pass->libraries, process, NULL, &library)) {
        bool is_needed = !survey->is_on_others;
        library = replayer_library_of(survey->replayer, log_reader_run(pass->reader), process,
                                      survey->missing || !is_needed ? NULL : &survey->missing);
        g_hash_table_insert(pass->libraries, (gpointer)process, library);
        if (library && is_needed && !g_ptr_array_find(survey->libraries, library, NULL))
            g_ptr_array_add(survey->libraries, library);
    }
    return library;
}

static bool vary(struct pass *pass, const struct specimen *specimen, GError **error)
{
    const struct op *op = specimen->op;
    struct native_library *library = own_library(pass, op->thread->process);
    struct replayed replayed = {.skip = SKIP_NO_LIBRARY};
    if (library && !replayer_vary(pass->survey->replayer, specimen, library, pass->options->checks,
                                  &replayed, error))
        return false;
    if (replayed.skip)
        skip(pass, op, replayed.skip);
    else
        note_replayed(pass, op, &replayed, 1);
    for (unsigned i = 0; i < replayed.count; i++)
        add_finding(pass, op,
                    (struct replay_finding){op->id, .library = library, replayed.deviations[i]});
    return true;
}

static const struct known_release *release_at(const struct survey *survey, guint index)
{
    return ((const struct native_library *)survey->libraries->pdata[index])->release;
}

/* Goes from a library that deviates towards the recorded release, as far as they all deviate. */
static struct release_change find_change(const struct survey *survey, const struct replayed *all,
                                         guint index, const struct known_release *recorded)
{
    if (!recorded || release_at(survey, index) == recorded)
        return (struct release_change){0};
    bool is_later = release_at(survey, index) > recorded;
    const struct known_release *deviating = NULL, *agreeing = recorded;
    for (; index < survey->libraries->len; index += is_later ? -1 : 1) {
        const struct known_release *release = release_at(survey, index);
        if (is_later ? release <= recorded : release >= recorded)
            break;
        if (!all[index].count) {
            agreeing = release;
            break;
        }
        deviating = release;
    }
    return (struct release_change){MIN(deviating, agreeing), MAX(deviating, agreeing)};
}

static void add_times(struct pass *pass, const struct op *op, const struct replayed *all)
{
    guint count = pass->survey->libraries->len;
    struct replay_time *time =
        row_of(pass, pass->survey->times, KEY_OF(KEY_TIME, (uintptr_t)op->name));
    time->name = op->name;
    time->ns = time->ns ?: g_new0(int64_t, count);
    time->calls++;
    time->recorded_ns += CLAMP(op->duration_ns, 0, INT64_MAX - time->recorded_ns);
    for (guint i = 0; i < count; i++)
        time->ns[i] = time->ns[i] < 0 || all[i].duration_ns < 0
                          ? NO_TIME
                          : time->ns[i] + MIN(all[i].duration_ns, INT64_MAX - time->ns[i]);
}

/* No release is to blame for an op that does not repeat itself on its own. */
static bool add_changes(struct pass *pass, const struct specimen *specimen,
                        const struct replayed *all, GError **error)
{
    struct survey *survey = pass->survey;
    const struct op *op = specimen->op;
    bool deviates = false;
    for (guint i = 0; i < survey->libraries->len; i++)
        deviates |= all[i].count && all[i].deviations[0].reply.outcome != OUTCOME_ABSENT;
    struct native_library *own =
        deviates && op->status == OP_OK ? own_library(pass, op->thread->process) : NULL;
    struct replayed again = {0};
    if (own && !replayer_vary(survey->replayer, specimen, own, 1U << CHECK_REPEAT, &again, error))
        return false;
    if (again.count)
        add_finding(pass, op, (struct replay_finding){op->id, .library = own, again.deviations[0]});
    const struct known_release *recorded = known_release_named(op->thread->process->release);
    for (guint i = 0; i < survey->libraries->len && !again.count; i++)
        if (all[i].count)
            add_finding(pass, op,
                        (struct replay_finding){op->id, .library = survey->libraries->pdata[i],
                                                all[i].deviations[0],
                                                find_change(survey, all, i, recorded)});
    return true;
}

static bool try_on_others(struct pass *pass, const struct specimen *specimen, GError **error)
{
    struct survey *survey = pass->survey;
    const struct op *op = specimen->op;
    guint count = survey->libraries->len;
    g_autofree struct replayed *all = g_new(struct replayed, count);
    for (guint i = 0; i < count; i++) {
        if (!replayer_try_on(survey->replayer, specimen, survey->libraries->pdata[i], TIMED_RUNS,
                             &all[i], error))
            return false;
        /* With nothing to vary, only the recorded results can show a change. */
        enum skip reason = all[i].skip ?: all[i].is_compared ? SKIP_NOTHING : SKIP_NO_VALUES;
        if (reason) {
            skip(pass, op, reason);
            return true;
        }
    }
    note_replayed(pass, op, all, count);
    if (op->status == OP_OK)
        add_times(pass, op, all);
    return add_changes(pass, specimen, all, error);
}

static bool take_op(struct pass *pass, const struct op *op, GError **error)
{
    pass->survey->ops++;
    enum skip reason = specimen_check(op);
    gpointer kind = kind_of(op);
    if (!reason && !pass->options->takes_all && !is_sampled(count_of(pass, kind))) {
        count_one(pass, kind);
        return true;
    }
    reason = reason
                 ?: count_of(pass, trouble_key(op)) < MOST_TROUBLES ? SKIP_NOTHING
                                                                    : SKIP_REPEATED_TROUBLE;
    g_autoptr(Specimen) specimen = reason ? NULL : specimen_new(pass->reader, pass->recent, op);
    if (!specimen) {
        skip(pass, op, reason ?: SKIP_NO_VALUES);
        return true;
    }
    count_one(pass, kind);
    return (pass->survey->is_on_others ? try_on_others : vary)(pass, specimen, error);
}

static bool take_ops(struct pass *pass, GError **error)
{
    const struct survey_options *options = pass->options;
    g_autoptr(FilterMatcher) matcher = filter_matcher_new(options->filter);
    double last = (double)log_reader_last_op(pass->reader) + 1;
    int64_t due_us = g_get_monotonic_time() + PROGRESS_US;
    bool goes_on = true;
    log_reader_scan(pass->reader, options->filter->first, options->filter->last);
    for (struct op *op; goes_on && (op = log_reader_next(pass->reader)); op_free(op)) {
        goes_on = !filter_matcher_passes(matcher, op) || take_op(pass, op, error);
        if (g_get_monotonic_time() > due_us) {
            options->shows_progress((double)op->id / last);
            due_us = g_get_monotonic_time() + PROGRESS_US;
        }
    }
    options->shows_progress(1);
    return goes_on && log_reader_check(pass->reader, error);
}

static int oldest_first(gconstpointer first, gconstpointer second)
{
    const struct known_release *a = (*(struct native_library *const *)first)->release,
                               *b = (*(struct native_library *const *)second)->release;
    return (a > b) - (a < b);
}

static int longest_first(gconstpointer first, gconstpointer second)
{
    const struct replay_time *a = first, *b = second;
    return (a->recorded_ns < b->recorded_ns) - (a->recorded_ns > b->recorded_ns);
}

static void time_clear(gpointer time)
{
    g_free(((struct replay_time *)time)->ns);
}

struct survey *survey_new(struct log_reader *reader, const struct survey_options *options,
                          GError **error)
{
    g_autoptr(Survey) survey = g_new(struct survey, 1);
    *survey = (struct survey){.replayer = replayer_new(options->limits),
                              .libraries = g_ptr_array_new(),
                              .findings = g_array_new(FALSE, TRUE, sizeof(struct replay_finding)),
                              .skipped = g_array_new(FALSE, TRUE, sizeof(struct skipped_ops)),
                              .times = g_array_new(FALSE, TRUE, sizeof(struct replay_time)),
                              .is_on_others = options->libraries};
    g_array_set_clear_func(survey->times, time_clear);
    for (char *const *name = options->libraries; name && *name; name++) {
        struct native_library *library = replayer_add_library(survey->replayer, *name, error);
        if (!library)
            return NULL;
        g_ptr_array_add(survey->libraries, library);
    }
    g_ptr_array_sort(survey->libraries, oldest_first);
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) libraries = g_hash_table_new(NULL, NULL);
    g_autoptr(RecentValues) recent = recent_values_new(SPECIMEN_RECENT_BYTES);
    if (!take_ops(&(struct pass){survey, reader, recent, options, counts, rows, libraries}, error))
        return NULL;
    g_array_sort(survey->times, longest_first);
    return g_steal_pointer(&survey);
}

void survey_free(struct survey *survey)
{
    g_ptr_array_unref(survey->libraries);
    g_array_unref(survey->findings);
    g_array_unref(survey->skipped);
    g_array_unref(survey->times);
    g_clear_error(&survey->missing);
    replayer_free(survey->replayer);
    g_free(survey);
}

int64_t survey_count_skipped(const struct survey *survey)
{
    int64_t count = 0;
    for (guint i = 0; i < survey->skipped->len; i++)
        count += g_array_index(survey->skipped, struct skipped_ops, i).count;
    return count;
}
