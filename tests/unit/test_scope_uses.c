/* Scopes in the log, and what filters, totals, texts, timelines and breakpoints make of them. */
#include "analysis/query/totals.h"
#include "reports/common/filter_options.h"
#include "reports/common/incident_text.h"
#include "reports/common/scope_text.h"
#include "reports/export/slices.h"
#include "tests/unit/sample_log.h"
#include "user/breakpoints/breakpoints.h"

#include <sys/stat.h>

/* Op i starts at 100 i ns, and takes i + 1. */
static const struct {
    const char *layer, *variable;
    int64_t index;
    enum phase phase;
    int64_t iteration;
    const char *test;
    int64_t repetition;
} rows[] = {
    {NULL, NULL, NO_LAYER, PHASE_UNKNOWN, NO_ITERATION, NULL, 0},
    {"in", NULL, 0, PHASE_FORWARD, 0, "app.NetTest.trains", 0},
    {"in", NULL, 0, PHASE_FORWARD, 0, "app.NetTest.trains", 0},
    {"out", NULL, 1, PHASE_FORWARD, 0, "app.NetTest.trains", 0},
    {"in", NULL, 0, PHASE_BACKWARD, 0, "app.NetTest.trains", 0},
    {NULL, NULL, NO_LAYER, PHASE_UPDATER, 0, "app.NetTest.trains", 0},
    {"in", NULL, 0, PHASE_FORWARD, 1, "app.NetTest.trains", 1},
    {NULL, "h[1]", NO_LAYER, PHASE_INFERENCE, NO_ITERATION, "app.GraphTest.runs", 0},
};

static void write_log(const char *path, int64_t started_ns, int first_row)
{
    struct log_writer *writer =
        sample_writer(path, &(struct log_options){.started_ns = started_ns});
    for (int i = first_row; i < (int)G_N_ELEMENTS(rows); i++) {
        g_autoptr(Op) op = sample_op(i - first_row, "tanh");
        struct scope scope = {.layer = g_intern_string(rows[i].layer),
                              .layer_type = rows[i].layer ? g_intern_string("Dense") : NULL,
                              .variable = g_intern_string(rows[i].variable),
                              .layer_index = rows[i].index,
                              .phase = rows[i].phase};
        struct test test = {0, g_intern_string(rows[i].test), rows[i].repetition};
        op->scope = scope.phase ? log_writer_scope(writer, &scope) : NULL;
        op->test = test.name ? log_writer_test(writer, &test) : NULL;
        op->iteration = rows[i].iteration;
        op->start_ns = 100L * i;
        op->duration_ns = i + 1;
        log_writer_add_op(writer, op, false);
    }
    sample_finish(writer);
}

static struct log_reader *open_sample(void)
{
    write_log("a.db", 1, 0);
    return sample_reader("a.db");
}

static char *text_of(struct log_reader *reader, int64_t id)
{
    g_autoptr(Op) op = log_reader_op(reader, id);
    struct op_header header = op_header_of(op);
    return op_header_text(&header);
}

TEST(an_op_is_named_with_what_is_known_of_it)
{
    g_autoptr(LogReader) reader = open_sample();
    assert_text(text_of(reader, 0), "op 0, tanh");
    assert_text(text_of(reader, 4), "op 4, tanh, in layer 'in' (Dense), backward pass of iteration "
                                    "0, in the test app.NetTest.trains");
    assert_text(text_of(reader, 5),
                "op 5, tanh, in the updater step of iteration 0, in the test app.NetTest.trains");
    assert_text(text_of(reader, 6), "op 6, tanh, in layer 'in' (Dense), forward pass of iteration "
                                    "1, in the test app.NetTest.trains (run 2)");
    assert_text(text_of(reader, 7),
                "op 7, tanh, in variable 'h[1]', inference, in the test app.GraphTest.runs");
    assert_text(scope_text(&(struct op){.iteration = 3}), "in iteration 3");
    assert_text(sample_sql("a.db", "SELECT count(*) FROM scope; SELECT count(*) FROM test;"
                                   "SELECT * FROM OpScope WHERE id = 6"),
                "5\n3\n6|tanh|in|0|Dense|forward|1|||app.NetTest.trains|1|7");
}

TEST(merged_logs_keep_their_own_scopes_and_tests)
{
    mkdir("logs", S_IRWXU);
    write_log("logs/a.db", 1, 0);
    write_log("logs/b.db", 1000000, 7);
    g_autoptr(LogReader) reader = sample_reader("logs");
    assert_text(text_of(reader, 8),
                "op 8, tanh, in variable 'h[1]', inference, in the test app.GraphTest.runs");
}

TEST(a_scope_that_makes_no_sense_is_damage)
{
    const char *const changes[] = {
        "UPDATE scope SET phase = 'sideways'", "DELETE FROM scope",
        "UPDATE scope SET layer_index = -2",   "DELETE FROM test",
        "UPDATE test SET repetition = -1",     "UPDATE op SET iteration = -2"};
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        write_log("a.db", 1, 0);
        g_free(sample_sql("a.db", changes[i]));
        g_autoptr(LogReader) reader = sample_reader("a.db");
        g_autoptr(GError) error = NULL;
        assert_null(log_reader_op(reader, 1));
        log_reader_check(reader, &error);
        assert_error(error, "is damaged");
    }
}

static bool note_id(const struct op_header *op, void *ids)
{
    g_string_append_printf(ids, "%d", (int)op->id);
    return true;
}

/* Both by a scan and op by op. */
static void assert_chosen(struct log_reader *reader, const char *options, const char *expected)
{
    g_auto(Filter) filter = FILTER_ALL;
    assert_true(filter_parse(options, &filter, NULL));
    g_autoptr(GString) ids = g_string_new(NULL);
    filter_ops(&filter, reader, note_id, ids);
    assert_string_equal(ids->str, expected);

    g_string_truncate(ids, 0);
    g_autoptr(FilterMatcher) matcher = filter_matcher_new(&filter);
    log_reader_scan(reader, 0, INT64_MAX);
    for (struct op *op; (op = log_reader_next(reader)); op_free(op))
        if (filter_matcher_passes(matcher, op))
            g_string_append_printf(ids, "%d", (int)op->id);
    assert_string_equal(ids->str, expected);
}

TEST(filters_choose_by_scope)
{
    g_autoptr(LogReader) reader = open_sample();
    assert_chosen(reader, "", "01234567");
    assert_chosen(reader, "--layer in", "1246");
    assert_chosen(reader, "--layer '*'", "12346");
    assert_chosen(reader, "--layer=1", "3");
    assert_chosen(reader, "--layer in --phase forward --iteration 0", "12");
    assert_chosen(reader, "--phase updater --phase inference", "57");
    assert_chosen(reader, "--iteration 0-1 --from 5", "56");
    assert_chosen(reader, "--iteration 1-", "6");
    assert_chosen(reader, "--variable h[1]", "7");
    assert_chosen(reader, "--test 'Graph*'", "7");
    assert_chosen(reader, "--test trains --to 2", "12");
    assert_chosen(reader, "--test rains", "");
    assert_chosen(reader, "--shape 3", "");
}

TEST(bad_filters_are_refused)
{
    const char *const cases[][2] = {
        {"--iteration 5-4", "--iteration takes"},
        {"--iteration=-1", "--iteration takes"},
        {"--iteration ''", "--iteration takes"},
        {"--phase back", "--phase takes one of forward"},
        {"--layer a b", "'b' is not a filter"},
        {"--layer a --lair b", "--lair"},
        {"--layer 'a", "not closed"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Filter) filter = FILTER_ALL;
        g_autoptr(GError) error = NULL;
        assert_false(filter_parse(cases[i][0], &filter, &error));
        assert_error(error, cases[i][1]);
    }
}

/* "OPS/NS" of each, and then how many were left out. */
static char *totals_of(struct log_reader *reader, enum total_key key)
{
    int64_t left_out;
    g_autoptr(GArray) totals = total_ops_by(reader, &FILTER_ALL, key, &left_out);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < totals->len; i++) {
        const struct total *total = &g_array_index(totals, struct total, i);
        g_string_append_printf(text, "%d/%d ", (int)total->ops, (int)total->total_ns);
    }
    g_string_append_printf(text, "%d", (int)left_out);
    return g_string_free(text, FALSE);
}

TEST(totals_count_ops_and_time)
{
    g_autoptr(LogReader) reader = open_sample();
    assert_text(totals_of(reader, TOTAL_LAYER), "4/17 1/4 3");
    assert_text(totals_of(reader, TOTAL_VARIABLE), "1/8 7");
    assert_text(totals_of(reader, TOTAL_PHASE), "4/16 1/5 1/6 1/8 1");
    assert_text(totals_of(reader, TOTAL_ITERATION), "5/20 1/7 2");
    assert_text(totals_of(reader, TOTAL_TEST), "5/20 1/7 1/8 1");
}

static void note_slice(const struct enclosing_slice *slice, void *text)
{
    g_string_append_printf(text, "%c%d-%d ", "tipl"[slice->level], (int)slice -> start_ns,
                           (int)slice -> end_ns);
}

TEST(slices_enclose_their_ops_and_nest)
{
    g_autoptr(LogReader) reader = open_sample();
    g_autoptr(GString) text = g_string_new(NULL);
    struct slices *slices = slices_new(note_slice, text);
    for (struct op *op; (op = log_reader_next(reader)); op_free(op)) {
        op->duration_ns = op->id == 7 ? NO_TIME : op->duration_ns;
        slices_add(slices, op);
    }
    slices_finish(slices);
    assert_string_equal(text->str, "l100-203 p100-304 l300-304 p400-405 l400-405 "
                                   "t100-506 i100-506 p500-506 "
                                   "t600-607 i600-607 p600-607 l600-607 t700--1 p700--1 l700--1 ");
}

TEST(breakpoints_stop_in_a_layer_and_an_iteration)
{
    g_autoptr(LogReader) reader = open_sample();
    g_autoptr(cJSON) list = cJSON_Parse(
        "[{\"number\": 1, \"enabled\": 1, \"layer\": \"i*\", \"condition\": \"--iteration 1\"},"
        " {\"number\": 2, \"enabled\": 1, \"layer\": \"out\"},"
        " {\"number\": 3, \"enabled\": 1, \"condition\": \"--phase backward\"}]");
    struct breakpoints *breakpoints = breakpoints_new();
    breakpoints_replace(breakpoints, list);
    g_autoptr(GString) hits = g_string_new(NULL);
    for (struct op *op; (op = log_reader_next(reader)); op_free(op))
        g_string_append_printf(hits, "%d%d ", breakpoints_hit_before(breakpoints, op),
                               breakpoints_hit_nonfinite(breakpoints, op));
    assert_string_equal(hits->str, "00 00 00 20 03 00 10 00 ");
    breakpoints_free(breakpoints);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(an_op_is_named_with_what_is_known_of_it),
        folder_test(merged_logs_keep_their_own_scopes_and_tests),
        folder_test(a_scope_that_makes_no_sense_is_damage),
        folder_test(filters_choose_by_scope),
        cmocka_unit_test(bad_filters_are_refused),
        folder_test(totals_count_ops_and_time),
        folder_test(slices_enclose_their_ops_and_nest),
        folder_test(breakpoints_stop_in_a_layer_and_an_iteration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
