#include "reports/common/incident_text.h"

#include "base/symbol.h"
#include "base/units.h"
#include "reports/common/scope_text.h"

#include <inttypes.h>
#include <string.h>

enum { SHOWN_NUMBERS = 8, SHOWN_INPUTS = 16 };

static const struct snapshot *snapshot_at(const GPtrArray *snapshots, guint index)
{
    return snapshots->pdata[index];
}

static const struct snapshot_frame *frame_at(const struct snapshot *snapshot, guint depth)
{
    return &g_array_index(snapshot->frames, struct snapshot_frame, depth);
}

char *op_header_text(const struct op_header *op)
{
    const struct frame *frame = stack_headline(op->stack);
    g_autofree char *location = frame ? frame_text(frame) : NULL;
    g_autofree char *executor =
        op->thread->process->executor ? process_text(op->thread->process) : NULL;
    g_autofree char *scope = scope_header_text(op);
    g_autofree char *test = test_text(op->test);
    const char *parts[][2] = {
        {"", scope}, {"in the test ", test}, {"of ", executor}, {"at ", location}};
    GString *text = g_string_new(NULL);
    g_string_printf(text, "op %" PRId64 ", %s", op->id, op->name);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i][1])
            g_string_append_printf(text, ", %s%s", parts[i][0], parts[i][1]);
    return g_string_free(text, FALSE);
}

char *incident_function_text(const struct snapshot *snapshot)
{
    const char *function = snapshot_function(snapshot);
    g_autofree char *name = function ? symbol_shorten(function) : NULL;
    return name ? g_strconcat(", in ", name, NULL) : g_strdup("");
}

char *incident_hang_text(const struct op *op, const GPtrArray *snapshots)
{
    const struct snapshot *own = snapshot_at(snapshots, snapshots_latest(snapshots));
    g_autofree char *time = units_format_time((int64_t)((uint64_t)own->at_ns - op->start_ns));
    g_autofree char *location = incident_function_text(own);
    g_autofree char *whole = units_format_time(op->duration_ns);
    return g_strdup_printf("had run for %s%s; it %s%s", time, location,
                           op->duration_ns < 0 ? "has not been seen to end" : "ended after ",
                           op->duration_ns < 0 ? "" : whole);
}

G_GNUC_PRINTF(2, 3) static void add_line(GStrvBuilder *lines, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *line = g_strdup_vprintf(format, args);
    va_end(args);
    g_strv_builder_add(lines, line);
}

static bool are_alike(const struct snapshot *a, const struct snapshot *b)
{
    return a->is_worker == b->is_worker && a->state == b->state && a->cut == b->cut &&
           a->frames->len == b->frames->len &&
           (!a->frames->len || memcmp(a->frames->data, b->frames->data,
                                      a->frames->len * sizeof(struct snapshot_frame)) == 0);
}

static void add_frames(GStrvBuilder *lines, const struct snapshot *snapshot, bool whole_names)
{
    for (guint depth = 0; depth < snapshot->frames->len; depth++) {
        const struct snapshot_frame *frame = frame_at(snapshot, depth);
        const char *function = frame->function ?: "??";
        g_autofree char *name = whole_names ? g_strdup(function) : symbol_shorten(function);
        add_line(lines, "    %s (%s%s0x%" PRIx64 ")", name, frame->library ?: "",
                 frame->library ? "+" : "", frame->address);
    }
    if (snapshot->cut)
        add_line(lines, "    ... %s", snapshot->cut);
}

GStrv incident_stacks(const GPtrArray *snapshots, bool whole_names)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    g_autofree bool *shown = g_new0(bool, snapshots->len);
    for (guint i = snapshots_latest(snapshots); i < snapshots->len; i++) {
        const struct snapshot *snapshot = snapshot_at(snapshots, i);
        int alike = 0;
        for (guint j = i + 1; !shown[i] && j < snapshots->len; j++)
            if (are_alike(snapshot, snapshot_at(snapshots, j)))
                alike += shown[j] = true;
        if (shown[i])
            continue;
        g_autofree char *others = alike ? g_strdup_printf(" and %d more", alike) : NULL;
        add_line(lines, "  %s, tid %" PRId64 "%s%s%s:",
                 snapshot->is_worker     ? "a worker"
                 : snapshot->op == NO_OP ? "a thread"
                                         : "its thread",
                 snapshot->tid, others ?: "", snapshot->state ? ", " : "", snapshot->state ?: "");
        add_frames(lines, snapshot, whole_names);
    }
    return g_strv_builder_end(lines);
}

static void add_input(GStrvBuilder *lines, struct log_reader *reader, const struct op *op,
                      unsigned position)
{
    const struct array *array = &op->arrays[INPUTS][position];
    const struct layout *layout = array->layout;
    g_autoptr(GString) text = g_string_new(layout ? layout->dtype->name : "");
    if (layout)
        layout_append_list(g_string_append_c(text, ' '), layout->shape, layout->rank);
    struct content content = {0};
    struct elements elements;
    bool has_content = layout && log_reader_content(reader, array, &content);
    bool is_tiny = has_content && layout->length <= SHOWN_NUMBERS;
    g_autofree void *values =
        is_tiny ? log_reader_elements(reader, layout, &content, &elements) : NULL;
    for (size_t i = 0; values && i < elements.length; i++)
        elements_append_text(g_string_append(text, i ? ", " : " = "), &elements, i);
    const struct summary *summary = &content.summary;
    if (has_content && !values && summary->has_numbers) {
        number_append_text(g_string_append(text, " from "), summary->min, layout->dtype);
        number_append_text(g_string_append(text, " to "), summary->max, layout->dtype);
    }
    if (!values && (summary->nan || summary->inf))
        g_string_append_printf(text, " with %" PRId64 " NaN and %" PRId64 " Inf", summary->nan,
                               summary->inf);
    if (array->missing)
        g_string_append_printf(text, " (%s)", missing_name(array->missing));
    add_line(lines, "  input %u: %s", position, g_strchug(text->str));
}

static void add_java(GStrvBuilder *lines, const struct op *op)
{
    add_line(lines, "  Java, on the thread %s:", op->thread->name);
    for (int depth = 0; stack_frame(op->stack, depth); depth++) {
        g_autofree char *frame = frame_text(stack_frame(op->stack, depth));
        add_line(lines, "    at %s", frame);
    }
    if (!op->stack || op->stack->cut)
        add_line(lines, "    ... %s", op->stack ? op->stack->cut : "the stack was lost");
}

GStrv incident_details(struct log_reader *reader, const struct op *op)
{
    const GPtrArray *snapshots = log_reader_snapshots(reader, op->id);
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    g_autoptr(GString) arguments = g_string_new(NULL);
    op_append_arguments(arguments, op, SHOWN_NUMBERS);
    add_line(lines, "  arguments:%s", arguments->len ? arguments->str : " none");
    for (unsigned i = 0; i < MIN(op->counts[INPUTS], SHOWN_INPUTS); i++)
        add_input(lines, reader, op, i);
    if (op->counts[INPUTS] > SHOWN_INPUTS)
        add_line(lines, "  and %u more inputs", op->counts[INPUTS] - SHOWN_INPUTS);
    g_auto(GStrv) stacks = incident_stacks(snapshots, false);
    g_strv_builder_addv(lines, (const char **)stacks);
    add_java(lines, op);
    return g_strv_builder_end(lines);
}
