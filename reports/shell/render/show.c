#include "reports/shell/render/show.h"

#include "reports/common/json.h"
#include "reports/common/op_json.h"
#include "reports/common/scope_text.h"

#include <inttypes.h>

enum { SHOWN_ARRAYS = 6 }; /* of one side */

void show_append_array(GString *out, const struct array *array)
{
    const struct layout *layout = array->layout;
    g_string_append(out, layout ? layout->dtype->name : missing_name(array->missing));
    if (layout)
        layout_append_list(g_string_append_c(out, ' '), layout->shape, layout->rank);
}

char *show_arrays(const struct op *op)
{
    GString *out = g_string_new(NULL);
    const struct dtype *dtype = NULL;
    for (enum side side = INPUTS; side < SIDES; side++) {
        if (side == OUTPUTS && op->counts[side])
            g_string_append(out, " ->");
        for (unsigned i = 0; i < MIN(op->counts[side], SHOWN_ARRAYS); i++) {
            const struct layout *layout = op->arrays[side][i].layout;
            g_string_append_c(out, ' ');
            if (layout && layout->dtype == dtype)
                layout_append_list(out, layout->shape, layout->rank);
            else
                show_append_array(out, &op->arrays[side][i]);
            dtype = layout ? layout->dtype : dtype;
        }
        if (op->counts[side] > SHOWN_ARRAYS)
            g_string_append_printf(out, " and %u more", op->counts[side] - SHOWN_ARRAYS);
    }
    return g_strchug(g_string_free(out, FALSE));
}

char *show_tid(const struct thread *thread)
{
    const struct process *process = thread->process;
    g_autofree char *executor = process->executor ? process_text(process) : NULL;
    return g_strdup_printf("tid %" PRId64 " of pid %" PRId64 "%s%s", thread->tid, process->pid,
                           executor ? ", " : "", executor ?: "");
}

char *show_lines(const struct stack *stack)
{
    const struct frame *own = stack_headline(stack), *site = stack_site(stack);
    g_autofree char *line = frame_location(own);
    g_autofree char *inner = site && site != own ? frame_location(site) : NULL;
    return g_strconcat(line, inner ? " in " : NULL, inner, NULL);
}

char *show_source(struct log_reader *reader, const struct frame *frame)
{
    return frame ? log_reader_bare_source(reader, frame, frame->line) : NULL;
}

struct table *show_op_table(int indent, bool headings)
{
    return headings ? TABLE(indent, ">id", "op", "", ">time", "thread", "line", "arrays")
                    : TABLE(indent, ">", "", "", ">", "", "", "");
}

void show_op_row(struct table *table, const struct op *op)
{
    table_add(table, STYLE_PLAIN, "%" PRId64, op->id);
    table_add(table, STYLE_NAME, "%s", op->name);
    table_add(table, STYLE_PROBLEM, "%s", op->status ? op_status_name(op->status) : "");
    table_add_time(table, op->duration_ns);
    if (op->thread->process->executor)
        table_add(table, STYLE_PLAIN, "executor %s", op->thread->process->executor);
    else
        table_add(table, STYLE_PLAIN, "%s", op->thread->name);
    table_take(table, STYLE_PLAIN, show_lines(op->stack));
    table_take(table, STYLE_PLAIN, show_arrays(op));
}

static const struct frame *frame_of(const struct total *total, enum total_key key)
{
    return (key == TOTAL_SITE ? stack_site : stack_headline)(total->first.stack);
}

static const char *const key_names[] = {
    [TOTAL_NAME] = "op",       [TOTAL_SITE] = "site",           [TOTAL_LINE] = "line",
    [TOTAL_THREAD] = "thread", [TOTAL_LAYER] = "layer",         [TOTAL_VARIABLE] = "variable",
    [TOTAL_PHASE] = "phase",   [TOTAL_ITERATION] = "iteration", [TOTAL_TEST] = "test",
};

const char *show_key_name(enum total_key key)
{
    return key_names[key];
}

static char *layer_details(const struct scope *scope)
{
    if (scope->layer_index == NO_LAYER)
        return g_strdup(scope->layer_type);
    return g_strdup_printf("%s%sindex %" PRId64, scope->layer_type ?: "",
                           scope->layer_type ? ", " : "", scope->layer_index);
}

static void add_scope_subject(struct table *table, const struct op_header *op, enum total_key key)
{
    table_take(table, STYLE_NAME,
               key == TOTAL_LAYER       ? g_strdup(op->scope->layer ?: "unnamed")
               : key == TOTAL_VARIABLE  ? g_strdup(op->scope->variable)
               : key == TOTAL_PHASE     ? g_strdup(phase_name(op->scope->phase))
               : key == TOTAL_ITERATION ? g_strdup_printf("%" PRId64, op->iteration)
                                        : test_text(op->test));
    table_take(table, STYLE_PLAIN,
               key == TOTAL_LAYER      ? layer_details(op->scope)
               : key == TOTAL_VARIABLE ? g_strdup(op->scope->graph_op)
                                       : NULL);
}

static void add_scope_members(struct json *out, const struct op_header *op, enum total_key key)
{
    if (key == TOTAL_LAYER) {
        json_add_text(out, "layer", op->scope->layer);
        json_add_count(out, "layer_index", op->scope->layer_index);
        json_add_text(out, "layer_type", op->scope->layer_type);
    } else if (key == TOTAL_VARIABLE) {
        json_add_text(out, "variable", op->scope->variable);
        json_add_text(out, "graph_op", op->scope->graph_op);
    } else if (key == TOTAL_PHASE) {
        json_add_text(out, "phase", phase_name(op->scope->phase));
    } else if (key == TOTAL_ITERATION) {
        json_add_integer(out, "iteration", op->iteration);
    } else {
        json_add_text(out, "test", op->test->name);
        json_add_integer(out, "repetition", op->test->repetition);
    }
}

static void add_subject(struct table *table, struct log_reader *reader, const struct total *total,
                        enum total_key key)
{
    const struct thread *thread = total->first.thread;
    const struct frame *frame = frame_of(total, key);
    if (key == TOTAL_NAME) {
        table_add(table, STYLE_NAME, "%s", total->first.name);
        table_take(table, STYLE_PLAIN, NULL);
    } else if (key == TOTAL_THREAD) {
        table_add(table, STYLE_NAME, "%s", thread->name);
        table_take(table, STYLE_PLAIN, show_tid(thread));
    } else if (key >= TOTAL_LAYER) {
        add_scope_subject(table, &total->first, key);
    } else {
        table_take(table, STYLE_NAME, frame_location(frame));
        table_take(table, STYLE_PLAIN,
                   show_source(reader, frame)
                       ?: frame ? g_strdup_printf("%s.%s", frame->class_name, frame->method)
                                : NULL);
    }
}

void show_tallies(struct log_reader *reader, const GArray *tallies, enum total_key key, int indent,
                  int64_t most)
{
    g_autoptr(Table) table =
        TABLE(indent, ">ops", "", ">time", ">mean", ">longest", ">first", key_names[key], "");
    for (guint i = 0; i < MIN(tallies->len, most); i++) {
        const struct total *total = &g_array_index(tallies, struct total, i);
        table_add_count(table, total->ops);
        table_take(table, STYLE_PROBLEM,
                   total->troubled ? g_strdup_printf("%" PRId64 " not ok", total->troubled) : NULL);
        table_add_time(table, total->total_ns);
        table_add_time(table, total->total_ns / total->ops);
        table_add_time(table, total->longest_ns);
        table_add(table, STYLE_PLAIN, "%" PRId64, total->first.id);
        add_subject(table, reader, total, key);
    }
}

void show_add_counts(struct json *out, const struct total *total)
{
    json_add_integer(out, "count", total->ops);
    json_add_integer(out, "not_ok", total->troubled);
    json_add_integer(out, "duration_ns", total->total_ns);
    json_add_integer(out, "longest_ns", total->longest_ns);
    json_add_integer(out, "first_id", total->first.id);
    json_add_integer(out, "longest_id", total->slowest);
}

void show_add_tallies(struct json *out, const char *name, struct log_reader *reader,
                      const GArray *tallies, enum total_key key, int64_t most)
{
    json_begin_array(out, name);
    for (guint i = 0; i < MIN(tallies->len, most); i++) {
        const struct total *total = &g_array_index(tallies, struct total, i);
        const struct thread *thread = total->first.thread;
        json_begin_object(out, NULL);
        if (key == TOTAL_NAME) {
            json_add_text(out, key_names[key], total->first.name);
        } else if (key == TOTAL_THREAD) {
            json_add_text(out, key_names[key], thread->name);
            json_add_integer(out, "tid", thread->tid);
            op_json_add_process(out, thread->process);
        } else if (key >= TOTAL_LAYER) {
            add_scope_members(out, &total->first, key);
        } else {
            op_json_add_frame(reader, out, key_names[key], frame_of(total, key));
        }
        show_add_counts(out, total);
        json_end(out);
    }
    json_end(out);
}

void show_add_shapes(struct json *out, const struct op *op)
{
    for (enum side side = INPUTS; side < SIDES; side++) {
        json_begin_array(out, side_name(side));
        for (unsigned i = 0; i < op->counts[side]; i++) {
            const struct layout *layout = op->arrays[side][i].layout;
            json_begin_object(out, NULL);
            json_add_text(out, "dtype", layout ? layout->dtype->name : NULL);
            if (layout)
                layout_append_list(json_member(out, "shape"), layout->shape, layout->rank);
            else
                json_add_null(out, "shape");
            json_end(out);
        }
        json_end(out);
    }
}
