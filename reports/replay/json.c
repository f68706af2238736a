#include "reports/common/op_json.h"
#include "reports/replay/views.h"
#include "reports/replay/wording.h"

static void add_change(struct json *out, const struct op *op, const struct change *change)
{
    if (!change->is_past) {
        json_add_null(out, "error");
        return;
    }
    number_append_json(json_member(out, "error"), change->error);
    json_add_integer(out, "output", change->position);
    json_add_integer(out, "differing", change->differing);
    json_begin_object(out, "worst");
    layout_append_coordinates(json_member(out, "index"),
                              op->arrays[OUTPUTS][change->position].layout, change->worst);
    number_append_json(json_member(out, "recorded"), change->values[0]);
    number_append_json(json_member(out, "replayed"), change->values[1]);
    json_end(out);
}

static void add_findings(struct json *out, const struct survey *survey, struct log_reader *reader)
{
    g_autoptr(OpJson) ops = op_json_new(reader, NULL);
    json_begin_array(out, "findings");
    for (guint i = 0; i < survey->findings->len; i++) {
        const struct replay_finding *finding =
            &g_array_index(survey->findings, struct replay_finding, i);
        g_autoptr(Op) op = log_reader_op(reader, finding->op);
        if (!op)
            break;
        const char *library = replay_library_name(survey, finding->library);
        g_autofree char *what = replay_deviation_text(op, &finding->deviation, library);
        g_autofree char *message = g_strconcat(op->name, " ", what, NULL);
        json_begin_object(out, NULL);
        op_json_add(ops, out, "op", op);
        json_add_text(out, "check", check_names[finding->deviation.check]);
        json_add_text(out, "library", library);
        json_add_text(out, "changed_in", finding->changed.in ? finding->changed.in->name : NULL);
        json_add_text(out, "changed_after",
                      finding->changed.after ? finding->changed.after->name : NULL);
        json_add_text(out, "outcome", replay_outcome_name(finding->deviation.reply.outcome));
        json_add_text(out, "message", message);
        add_change(out, op, &finding->deviation.change);
        json_add_integer(out, "count", finding->count);
        json_end(out);
    }
    json_end(out);
}

static void add_skips(struct json *out, const GArray *skipped)
{
    json_begin_array(out, "skips");
    for (guint i = 0; i < skipped->len; i++) {
        const struct skipped_ops *row = &g_array_index(skipped, struct skipped_ops, i);
        json_begin_object(out, NULL);
        json_add_text(out, "op", row->name);
        json_add_text(out, "reason", replay_skip_name(row->reason));
        json_add_integer(out, "count", row->count);
        json_end(out);
    }
    json_end(out);
}

static void add_times(struct json *out, const struct survey *survey)
{
    json_begin_array(out, "time");
    for (guint i = 0; i < survey->times->len; i++) {
        const struct replay_time *row = &g_array_index(survey->times, struct replay_time, i);
        json_begin_object(out, NULL);
        json_add_text(out, "op", row->name);
        json_add_integer(out, "calls", row->calls);
        json_add_integer(out, "recorded_ns", row->recorded_ns);
        json_begin_array(out, "ns");
        for (guint each = 0; each < survey->libraries->len; each++)
            json_add_count(out, NULL, row->ns[each]);
        json_end(out);
        json_end(out);
    }
    json_end(out);
}

void replay_print_as_json(const struct survey *survey, struct log_reader *reader)
{
    g_autoptr(Json) out = json_new_object();
    add_findings(out, survey, reader);
    json_add_integer(out, "ops", survey->ops);
    json_add_integer(out, "replayed", survey->replayed);
    json_add_integer(out, "same_bits", survey->same_bits);
    json_add_integer(out, "uncompared", survey->uncompared);
    json_add_integer(out, "recorded_ns", survey->own_ns);
    json_add_integer(out, "skipped", survey_count_skipped(survey));
    add_skips(out, survey->skipped);
    json_begin_array(out, "libraries");
    for (guint i = 0; i < survey->libraries->len; i++)
        json_add_text(out, NULL, replay_library_name(survey, survey->libraries->pdata[i]));
    json_end(out);
    add_times(out, survey);
    json_print(out);
}
