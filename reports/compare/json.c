#include "reports/common/json.h"
#include "analysis/compare/environment.h"
#include "analysis/compare/times.h"
#include "analysis/ops/semantics.h"
#include "reports/common/op_json.h"
#include "reports/compare/command_line.h"
#include "reports/compare/element.h"
#include "reports/compare/gap_text.h"
#include "reports/compare/sentences.h"
#include "reports/compare/source.h"
#include "reports/compare/views.h"
#include "reports/compare/wording.h"

static const char *const run_names[RUNS] = {"a", "b"};

static void add_op(struct json *out, const char *name, const struct loaded_run *logged,
                   const struct op *op)
{
    g_autoptr(OpJson) json = op_json_new(logged->reader, NULL);
    if (op)
        op_json_add(json, out, name, op);
    else
        json_add_null(out, name);
}

static void add_element(struct json *out, const char *name, const struct comparison *comparison,
                        const struct finding *finding, int64_t index)
{
    json_begin_object(out, name);
    element_append_index(json_member(out, "index"), finding, index);
    g_autofree char *parameter = element_parameter(comparison, finding, index);
    json_add_text(out, "parameter", parameter);
    for (int run = A; run < RUNS; run++)
        element_append_value(json_member(out, run_names[run]), elements_append_json, comparison,
                             finding, run, index);
    json_end(out);
}

static void add_array(struct json *out, const struct comparison *comparison,
                      const struct finding *finding)
{
    const struct distance *distance = &finding->distance;
    json_begin_object(out, "array");
    json_add_text(out, "side", side_name(finding->slots[A].side));
    json_add_integer(out, "position", finding->slots[A].position);
    json_add_integer(out, "a_op", finding->slots[A].op->id);
    json_add_integer(out, "b_op", finding->slots[B].op->id);
    json_add_integer(out, "b_position", finding->slots[B].position);
    json_end(out);
    if (distance->evidence == EVIDENCE_VALUES || distance->evidence == EVIDENCE_SKETCHES) {
        number_append_json(json_member(out, "error"), distance_relative(distance));
        number_append_json(json_member(out, "rtol"),
                           tolerance_passing(distance_relative(distance)));
        json_add_flag(out, "estimated", distance->evidence == EVIDENCE_SKETCHES);
    }
    if (distance->evidence == EVIDENCE_VALUES) {
        json_add_integer(out, "differing", distance->differing);
        add_element(out, "first", comparison, finding, distance->first);
        add_element(out, "worst", comparison, finding, distance->worst);
    }
}

static void add_argument(struct json *out, const struct finding *finding)
{
    json_begin_object(out, "argument");
    json_add_text(out, "name", finding->argument);
    json_add_integer(out, "index", (int64_t)finding->argument_index);
    json_add_text(
        out, "label",
        semantics_argument_name(finding_op(finding), finding->argument, finding->argument_index));
    for (int run = A; run < RUNS; run++) {
        struct elements list = finding_argument(finding, run);
        if (finding->argument_index < list.length)
            elements_append_json(json_member(out, run_names[run]), &list, finding->argument_index);
        else
            json_add_null(out, run_names[run]);
    }
    json_end(out);
}

static void add_members(struct json *out, const struct comparison *comparison,
                        const struct finding *finding)
{
    json_add_text(out, "kind", finding_kind_name(finding->kind));
    for (int run = A; run < RUNS; run++)
        add_op(out, run_names[run], comparison->runs[run], finding->ops[run]);
    for (int run = A; run < RUNS; run++)
        if (finding->ops[run])
            json_add_integer(out, run == A ? "a_pass" : "b_pass",
                             passes_number(comparison->passes[run], finding->ops[run]));
    json_add_flag(out, "site_source_differs", source_differs(comparison, finding, stack_site));
    json_add_flag(out, "caller_source_differs", source_differs(comparison, finding, stack_caller));
    if (finding->slots[A].op)
        add_array(out, comparison, finding);
    if (finding->replay.result) {
        json_add_text(out, "replayed", run_names[finding->replay.run]);
        number_append_json(json_member(out, "error"), finding->replay.error);
    }
    if (finding->has_clock_seed)
        json_add_flag(out, "seeded_from_clock", true);
    if (finding->argument)
        add_argument(out, finding);
    for (int run = A; run < RUNS && finding->kind == FINDING_SOURCE; run++)
        add_op(out, run == A ? "a_origin" : "b_origin", comparison->runs[run],
               finding->origins[run]);
}

static void add_finding(struct json *out, const char *name, const struct comparison *comparison,
                        const struct finding *finding)
{
    if (!finding->kind) {
        json_add_null(out, name);
        return;
    }
    json_begin_object(out, name);
    add_members(out, comparison, finding);
    json_end(out);
}

static void add_cause(struct json *out, const char *name, const struct comparison *comparison,
                      const struct cause *cause)
{
    if (!cause) {
        json_add_null(out, name);
        return;
    }
    json_begin_object(out, name);
    add_members(out, comparison, &cause->finding);
    g_autofree char *sentence = sentence_of_cause(comparison, cause);
    json_add_text(out, "message", sentence);
    json_add_integer(out, "count", cause->count);
    json_add_flag(out, "accepted", cause->is_accepted);
    json_end(out);
}

static void add_causes(struct json *out, const struct comparison *comparison)
{
    const struct judgement *judgement = &comparison->judgement;
    add_cause(out, "cause", comparison, comparison->first_cause);
    json_begin_array(out, "causes");
    for (guint i = 0; i < judgement->causes->len; i++)
        add_cause(out, NULL, comparison, judgement->causes->pdata[i]);
    json_end(out);
    json_add_integer(out, "pairs", judgement->pairs);
    json_add_integer(out, "same_bits", judgement->same_pairs);
    json_add_integer(out, "agreeing", judgement->agreeing_pairs);
    json_add_integer(out, "unverified", judgement->unverified);
    json_add_integer(out, "unverified_pairs", judgement->unverified_pairs);
    json_add_integer(out, "replayed", judgement->replayed);
    for (int run = A; run < RUNS; run++) {
        json_add_count(out, run == A ? "a_exit_status" : "b_exit_status",
                       log_reader_run(comparison->runs[run]->reader)->exit_status);
        json_add_flag(out, run == A ? "a_ends_in_nan" : "b_ends_in_nan",
                      comparison->ends_in_nan[run]);
    }
}

static void add_unused_entries(struct json *out, const struct accept_file *file)
{
    json_begin_array(out, "unused_entries");
    for (guint i = 0; file && i < file->entries->len; i++) {
        const struct accept_entry *entry = &g_array_index(file->entries, struct accept_entry, i);
        g_autofree char *trouble = wording_entry_trouble(entry);
        if (!trouble)
            continue;
        json_begin_object(out, NULL);
        json_add_text(out, "title", entry->title);
        json_add_integer(out, "line", entry->line);
        json_add_text(out, "message", trouble);
        json_end(out);
    }
    json_end(out);
}

static void add_times(struct json *out, const char *name, const char *label, const GArray *times)
{
    json_begin_array(out, name);
    for (guint i = 0; i < times->len; i++) {
        const struct time_row *time = &g_array_index(times, struct time_row, i);
        json_begin_object(out, NULL);
        json_add_text(out, label, time->name);
        if (time->next)
            json_add_text(out, "before", time->next);
        json_add_integer(out, "a_ns", time->cpu_ns[A]);
        json_add_integer(out, "b_ns", time->cpu_ns[B]);
        json_add_integer(out, "a_calls", time->calls[A]);
        json_add_integer(out, "b_calls", time->calls[B]);
        json_end(out);
    }
    json_end(out);
}

static void add_restructurings(struct json *out, const GArray *all)
{
    json_begin_array(out, "restructured");
    for (guint i = 0; i < all->len; i++) {
        const struct restructuring *row = &g_array_index(all, struct restructuring, i);
        json_begin_object(out, NULL);
        json_add_integer(out, "count", row->count);
        for (int run = A; run < RUNS; run++) {
            if (row->names[run]->len)
                json_add_integer(out, run == A ? "a_first" : "b_first", row->first_ids[run]);
            json_begin_array(out, run_names[run]);
            for (guint j = 0; j < row->names[run]->len; j++)
                json_add_text(out, NULL, row->names[run]->pdata[j]);
            json_end(out);
        }
        json_end(out);
    }
    json_end(out);
}

static void add_stream(struct json *out, const struct stream *stream, int run)
{
    if (!stream->ops[run]) {
        json_add_null(out, run_names[run]);
        return;
    }
    json_begin_object(out, run_names[run]);
    const struct thread *thread = stream->threads[run];
    op_json_add_process(out, thread->process);
    json_add_integer(out, "tid", thread->tid);
    json_add_text(out, "thread", thread->name);
    json_add_integer(out, "first_id", stream->first_ids[run]);
    json_add_integer(out, "last_id", stream->last_ids[run]);
    json_add_integer(out, "ops", stream->ops[run]);
    json_end(out);
}

static void add_streams(struct json *out, const GArray *streams)
{
    json_begin_array(out, "streams");
    for (guint i = 0; i < streams->len; i++) {
        json_begin_object(out, NULL);
        for (int run = A; run < RUNS; run++)
            add_stream(out, &g_array_index(streams, struct stream, i), run);
        json_end(out);
    }
    json_end(out);
}

static void add_tests(struct json *out, const struct comparison *comparison)
{
    json_begin_array(out, "tests");
    for (guint i = 0; i < comparison->tests->len; i++) {
        const struct test_result *test = &g_array_index(comparison->tests, struct test_result, i);
        json_begin_object(out, NULL);
        json_add_text(out, "test", test->name);
        json_add_integer(out, "repetition", test->repetition);
        json_add_text(out, "verdict", verdict_name(test->verdict));
        json_begin_array(out, "causes");
        for (guint each = 0; test->judgement.causes && each < test->judgement.causes->len; each++)
            add_cause(out, NULL, comparison, test->judgement.causes->pdata[each]);
        json_end(out);
        json_end(out);
    }
    json_end(out);
    json_add_flag(out, "tests_reordered", comparison->has_reordered_tests);
}

static void add_peaks(struct json *out, const GArray *peaks)
{
    json_begin_array(out, "memory");
    for (guint i = 1; i < peaks->len; i++) {
        const struct peak_row *row = &g_array_index(peaks, struct peak_row, i);
        json_begin_object(out, NULL);
        json_add_text(out, "line", row->line);
        json_add_text(out, "kind", allocation_kind_names[row->kind]);
        json_add_integer(out, "a_bytes", row->bytes[A]);
        json_add_integer(out, "b_bytes", row->bytes[B]);
        json_end(out);
    }
    json_end(out);
}

static void add_masked(struct json *out, const struct comparison *comparison)
{
    g_autoptr(GPtrArray) names = changes_masked(comparison->runs);
    json_begin_array(out, "masked");
    for (guint i = 0; i < names->len; i++)
        json_add_text(out, NULL, names->pdata[i]);
    json_end(out);
}

static void add_changes(struct json *out, const GArray *changes)
{
    json_begin_array(out, "environment");
    for (guint i = 0; i < changes->len; i++) {
        const struct change *change = &g_array_index(changes, struct change, i);
        json_begin_object(out, NULL);
        json_add_text(out, "name", change->name);
        for (int run = A; run < RUNS; run++)
            json_add_text(out, run_names[run], change->values[run]);
        json_end(out);
    }
    json_end(out);
}

void print_as_json(const struct comparison *comparison)
{
    g_autoptr(Json) out = json_new_object();
    json_add_text(out, "verdict", verdict_name(comparison->verdict));
    add_causes(out, comparison);
    add_unused_entries(out, comparison->accept_file);
    add_finding(out, "first_bits", comparison, &comparison->judgement.first_bits);
    add_finding(out, "first_structure", comparison, &comparison->judgement.first_structure);
    add_finding(out, "jump", comparison, &comparison->judgement.jump);
    add_finding(out, "lead", comparison, &comparison->lead);
    add_tests(out, comparison);
    add_restructurings(out, comparison->overview->restructurings);
    add_streams(out, comparison->overview->streams);
    add_times(out, "time", "op", comparison->times[BY_OP]);
    add_times(out, "line_time", "line", comparison->times[BY_LINE]);
    add_times(out, "layer_time", "layer", comparison->times[BY_LAYER]);
    add_times(out, "between", "after", comparison->between);
    add_peaks(out, comparison->peaks);
    number_append_json(json_member(out, "rtol"),
                       tolerance_passing(comparison->verdict == VERDICT_DRIFT
                                             ? comparison->judgement.worst_noise
                                             : comparison->judgement.worst_error));
    g_autofree char *a = wording_capture(comparison, A);
    g_autofree char *b = wording_capture(comparison, B);
    json_add_text(out, "a_only", comparison->only[A]);
    json_add_text(out, "b_only", comparison->only[B]);
    json_add_text(out, "a_capture", a);
    json_add_text(out, "b_capture", b);
    add_changes(out, comparison->changes);
    add_masked(out, comparison);
    json_add_flag(out, "estimated", comparison->judgement.estimated);
    json_begin_array(out, "gaps");
    for (guint i = 0; i < comparison->gaps->len; i++) {
        g_autofree char *text = gap_text(&g_array_index(comparison->gaps, struct data_gap, i));
        json_add_text(out, NULL, text);
    }
    json_print(out);
}
