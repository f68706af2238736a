#include "reports/shell/commands/describe_op.h"

#include "analysis/ops/overlap.h"
#include "analysis/ops/semantics.h"
#include "analysis/query/lineage.h"
#include "base/text.h"
#include "base/units.h"
#include "reports/common/incident_text.h"
#include "reports/common/json.h"
#include "reports/common/op_json.h"
#include "reports/common/parameter_text.h"
#include "reports/common/scope_text.h"
#include "reports/shell/render/show.h"
#include "reports/shell/render/traced_tree.h"

#include <inttypes.h>

enum { MOST_OPS = 1000, SHOWN_LINKS = 5, SHOWN_NUMBERS = 16, SHOWN_CALLS = 12 };

struct description {
    struct log_reader *reader;
    const struct op *op;
    bool verbose;
    GArray *calls;
    struct lineage lineages[SIDES];
};

static unsigned own_position(const struct link *link, enum side side)
{
    return side == INPUTS ? link->input : link->output;
}

static void add_links(struct json *out, const struct description *description, enum side side)
{
    const struct lineage *lineage = &description->lineages[side];
    json_begin_array(out, side == INPUTS ? "writers" : "readers");
    for (guint i = 0; i < lineage->links->len; i++) {
        const struct link *link = &g_array_index(lineage->links, struct link, i);
        g_autoptr(Op) other = log_reader_op(description->reader, link->far);
        json_begin_object(out, NULL);
        json_add_integer(out, "id", link->far);
        json_add_text(out, "op", other ? other->name : NULL);
        json_add_integer(out, "output", link->output);
        json_add_integer(out, "input", link->input);
        json_end(out);
    }
    json_end(out);
    json_add_flag(out, side == INPUTS ? "writers_cut" : "readers_cut", lineage->cut);
}

static void print_as_json(const struct description *description)
{
    g_autoptr(OpJson) json = op_json_new(description->reader, NULL);
    g_autoptr(Json) out = json_new();
    op_json_begin(json, out, NULL, description->op);
    add_links(out, description, INPUTS);
    add_links(out, description, OUTPUTS);
    if (description->calls->len)
        traced_tree_add(out, description->calls, INT64_MAX);
    json_print(out);
}

static void print_field(const char *label, enum style style, const char *text)
{
    terminal_print(STYLE_KIND, "  %-10s", label);
    terminal_print(style, " %s", text);
    terminal_newline();
}

static void print_times(const struct op *op)
{
    g_autofree char *start = units_format_time(op->start_ns);
    g_autofree char *wall = units_format_time(op->duration_ns);
    g_autofree char *cpu = units_format_time(MAX(op->cpu_ns, 0));
    g_autofree char *asleep = units_format_time(MAX(op->wait_ns, 0));
    g_autofree char *text =
        op->duration_ns < 0
            ? g_strdup_printf("began %s into the recording, and was not seen to end", start)
            : g_strdup_printf("%s (%s on the CPU, %s asleep), %s into the recording", wall, cpu,
                              asleep, start);
    print_field("time", STYLE_PLAIN, text);
}

static void print_head(const struct op *op, bool verbose)
{
    terminal_print(STYLE_HEADING, "op %" PRId64 " ", op->id);
    terminal_print(STYLE_NAME, "%s", op->name);
    terminal_line(" (%s)", op->entry);
    print_field("status", op->status ? STYLE_PROBLEM : STYLE_GOOD, op_status_name(op->status));
    g_auto(GStrv) lines = g_strsplit(op->error ?: "", "\n", -1);
    for (char **line = lines; *line; line++)
        print_field(line == lines ? "error" : "", STYLE_PROBLEM, *line);
    if (op->partial)
        print_field("lost", STYLE_PROBLEM, "some of its arguments or arrays");
    g_autofree char *scope = scope_text(op);
    g_autofree char *test = test_text(op->test);
    if (scope)
        print_field("scope", STYLE_PLAIN, scope);
    if (test)
        print_field("test", STYLE_PLAIN, test);
    g_autofree char *tid = show_tid(op->thread);
    g_autofree char *thread = g_strdup_printf("%s (%s)", op->thread->name, tid);
    print_field("thread", STYLE_PLAIN, thread);
    print_times(op);
    g_autoptr(GString) arguments = g_string_new(NULL);
    op_append_arguments(arguments, op, verbose ? SIZE_MAX : SHOWN_NUMBERS);
    if (semantics_draws(op))
        g_string_append_printf(arguments, " rng=[%" PRId64 ",%" PRId64 "]", op->rng[0], op->rng[1]);
    print_field("arguments", STYLE_PLAIN, arguments->len ? arguments->str + 1 : "none");
}

static void print_summary(const struct content *content)
{
    const struct summary *summary = &content->summary;
    if (summary->has_numbers)
        terminal_print(STYLE_PLAIN, "  min %.6g  max %.6g  mean %.6g  l2 %.6g", summary->min,
                       summary->max, summary->mean, summary->l2);
    if (summary->nan)
        terminal_print(STYLE_PROBLEM, "  %" PRId64 " NaN", summary->nan);
    if (summary->inf)
        terminal_print(STYLE_PROBLEM, "  %" PRId64 " Inf", summary->inf);
}

static void print_memory(const struct array *array, const struct content *content)
{
    const struct layout *layout = array->layout;
    g_autoptr(GString) text = g_string_new("strides ");
    layout_append_list(text, layout->strides, layout->rank);
    g_string_append_printf(text, ", order %c, %" PRId64 " bytes into the buffer at 0x%" PRIx64,
                           layout->order, array->start, array->buffer);
    if (array->buffer_bytes)
        g_string_append_printf(text, " of %" PRIu64, array->buffer_bytes);
    terminal_line("      %s", text->str);
    if (!content)
        return;
    g_string_truncate(text, 0);
    for (size_t i = 0; i < HASH_BYTES; i++)
        g_string_append_printf(text, "%02x", content->hash.bytes[i]);
    terminal_line("      hash %s, values %s", text->str, content->offset ? "kept" : "not kept");
}

static void print_link(struct log_reader *reader, const struct link *link, enum side side)
{
    g_autoptr(Op) other = log_reader_op(reader, link->far);
    if (!other)
        return;
    g_autofree char *lines = show_lines(other->stack);
    terminal_print(STYLE_PLAIN, "      %s op %" PRId64 " ", side == INPUTS ? "from" : "read by",
                   other->id);
    terminal_print(STYLE_NAME, "%s", other->name);
    terminal_line(" (%s%u%s)  %s", side == INPUTS ? "out" : "in",
                  side == INPUTS ? link->output : link->input,
                  link->is_copy ? ", copied by Java" : "", lines);
}

static void print_links(const struct description *description, enum side side, unsigned position)
{
    const struct lineage *lineage = &description->lineages[side];
    int64_t count = 0, most = description->verbose ? INT64_MAX : SHOWN_LINKS;
    for (guint i = 0; i < lineage->links->len; i++) {
        const struct link *link = &g_array_index(lineage->links, struct link, i);
        if (own_position(link, side) == position && count++ < most)
            print_link(description->reader, link, side);
    }
    if (count > most)
        terminal_line("      and %s%" PRId64 " more; -v lists them",
                      lineage->cut ? "at least " : "", count - most);
    else if (lineage->cut)
        terminal_line("      perhaps more: the search ended at its limit");
    else if (!count)
        terminal_line("      %s", side == INPUTS ? "from Java: no op in the log wrote these values"
                                                 : "read by no op in the log");
}

static void print_array(const struct description *description, enum side side, unsigned position)
{
    const struct array *array = &description->op->arrays[side][position];
    g_autoptr(GString) type = g_string_new(NULL);
    show_append_array(type, array);
    terminal_print(STYLE_NAME, "  %s%u", side == INPUTS ? "in" : "out", position);
    terminal_print(STYLE_KIND, "  %s", type->str);
    struct content content;
    bool has_content = log_reader_content(description->reader, array, &content);
    if (has_content)
        print_summary(&content);
    else if (array->layout)
        terminal_print(array->missing == MISSING_OMITTED ? STYLE_PLAIN : STYLE_PROBLEM,
                       "  (values %s)", missing_name(array->missing));
    terminal_newline();
    g_autofree char *parameters = parameter_range_text(description->reader, description->op, array);
    if (parameters)
        terminal_line("      holds %s", parameters);
    if (description->verbose && array->layout)
        print_memory(array, has_content ? &content : NULL);
    if (side == INPUTS && semantics_reading(description->op, position) == IGNORES)
        terminal_line("      not read: it lends only its shape or its memory");
    else if (view_range(array).high)
        print_links(description, side, position);
}

static void print_skipped(int *skipped)
{
    g_autofree char *frames = text_count(*skipped, "frame");
    if (*skipped)
        terminal_line("  ... %s", frames);
    *skipped = 0;
}

void describe_stack(struct log_reader *reader, const struct stack *stack, bool verbose,
                    const char *heading)
{
    terminal_heading(heading);
    for (guint i = 0; verbose && stack && i < stack->native->len; i++) {
        const struct native_frame *frame = &g_array_index(stack->native, struct native_frame, i);
        terminal_line("  in %s (%s)", frame->function, frame->library);
    }
    int skipped = 0;
    for (int depth = 0; stack && stack_frame(stack, depth); depth++) {
        const struct frame *frame = stack_frame(stack, depth);
        bool is_marked = depth == stack->site || depth == stack->caller;
        if (!verbose && !is_marked && depth < MAX(stack->site, stack->caller)) {
            skipped++;
            continue;
        }
        print_skipped(&skipped);
        g_autofree char *text = frame_text(frame);
        g_autofree char *source = show_source(reader, frame);
        terminal_print(STYLE_PLAIN, "  at ");
        terminal_print(is_marked ? STYLE_NAME : STYLE_PLAIN, "%s", text);
        terminal_print(STYLE_KIND, "%s", depth == stack->site ? "  site" : "");
        terminal_newline();
        if (source)
            terminal_line("      %s", source);
    }
    if (!stack || stack->cut) {
        terminal_print(STYLE_PROBLEM, "  %s%s", stack ? "... cut: " : "lost",
                       stack ? stack->cut : "");
        terminal_newline();
    }
}

static void print_snapshots(const struct op *op, const GPtrArray *snapshots, bool verbose)
{
    const struct snapshot *latest = snapshots->pdata[snapshots_latest(snapshots)];
    g_autofree char *time = units_format_time((int64_t)((uint64_t)latest->at_ns - op->start_ns));
    g_autofree char *heading =
        g_strdup_printf(latest->kind == SNAPSHOT_CRASH ? "Native stack at the crash, after %s"
                                                       : "Native stacks after %s",
                        time);
    terminal_heading(heading);
    g_auto(GStrv) lines = incident_stacks(snapshots, verbose);
    for (char **line = lines; *line; line++)
        terminal_line("%s", *line);
}

static void print_calls(const struct description *description)
{
    bool verbose = description->verbose;
    terminal_heading("Calls");
    int64_t more = traced_tree_print(
        description->calls,
        &(struct traced_tree){verbose, INT64_MAX, verbose ? INT64_MAX : SHOWN_CALLS});
    if (more)
        terminal_line("  and %" PRId64 " more; calls %" PRId64 " shows all", more,
                      description->op->id);
}

static void print_as_text(const struct description *description)
{
    const struct op *op = description->op;
    print_head(op, description->verbose);
    for (enum side side = INPUTS; side < SIDES; side++) {
        if (op->counts[side])
            terminal_heading(side == INPUTS ? "Inputs" : "Outputs");
        for (unsigned i = 0; i < op->counts[side]; i++)
            print_array(description, side, i);
    }
    if (description->calls->len)
        print_calls(description);
    const GPtrArray *snapshots = log_reader_snapshots(description->reader, op->id);
    if (snapshots)
        print_snapshots(op, snapshots, description->verbose);
    describe_stack(description->reader, op->stack, description->verbose, "Stack");
}

void describe_op(const struct request *request, const struct op *op, bool verbose)
{
    struct log_reader *reader = request->reader;
    g_autoptr(GArray) calls = log_reader_calls(reader, op->id);
    struct description description = {
        reader,
        op,
        verbose,
        calls,
        {[INPUTS] = lineage_follow(reader, op,
                                   &(struct reach){UPSTREAM, 1, MOST_OPS + op->counts[INPUTS]}),
         [OUTPUTS] = lineage_follow(reader, op, &(struct reach){DOWNSTREAM, 1, MOST_OPS})},
    };
    if (log_reader_check(reader, NULL))
        (request->json ? print_as_json : print_as_text)(&description);
    lineage_clear(&description.lineages[INPUTS]);
    lineage_clear(&description.lineages[OUTPUTS]);
}
