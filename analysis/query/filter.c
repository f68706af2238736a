#include "analysis/query/filter.h"

#include "analysis/query/shape_scan.h"
#include "base/text.h"

#include <fnmatch.h>
#include <string.h>

enum { SEEK_OPS = 8 }; /* passing over this many costs as much as starting anew after them */

/* A frame as it is printed, "app.Demo.main(Demo.java:12)", becomes "app.Demo.main:12". */
static char *without_frame_file(const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new("\\([^():]*(:\\d+)?\\)$", G_REGEX_RAW, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, "\\1", 0, NULL);
}

bool line_range_parse(const char *text, struct line_range *line_range, GError **error)
{
    g_autofree char *plain = without_frame_file(text);
    g_auto(GStrv) parts = g_regex_split_simple("^([^:].*?)(?::(\\d{1,9})(-?)(\\d{0,9}))?$", plain,
                                               G_REGEX_RAW | G_REGEX_DOTALL, 0);
    guint count = g_strv_length(parts);
    *line_range = (struct line_range){g_strdup(count > 1 ? parts[1] : ""), INT64_MIN, INT64_MAX};
    if (count > 4 && parts[2][0]) {
        line_range->first = g_ascii_strtoll(parts[2], NULL, 10);
        if (!parts[3][0] || parts[4][0])
            line_range->last =
                parts[3][0] ? g_ascii_strtoll(parts[4], NULL, 10) : line_range->first;
    }
    if (line_range->file[0] && !strchr(line_range->file, ':') && line_range->first &&
        line_range->first <= line_range->last)
        return true;
    line_range_clear(line_range);
    return fail(error, "'%s' is not a file and its lines; write Demo.java:12 or Demo.java:10-20",
                text);
}

void line_range_clear(struct line_range *line_range)
{
    g_clear_pointer(&line_range->file, g_free);
}

/* A package has its subpackages, and a class its inner ones. A class needs no package. */
static bool class_matches(const char *pattern, const char *name)
{
    const char *dot = strrchr(name, '.');
    g_autofree char *within =
        g_strconcat(pattern, g_str_has_suffix(pattern, ".") ? "*" : "[.$]*", NULL);
    return fnmatch(pattern, name, 0) == 0 || fnmatch(within, name, 0) == 0 ||
           (dot && class_matches(pattern, dot + 1));
}

static bool method_matches(const char *pattern, const struct frame *frame)
{
    const char *dot = strrchr(pattern, '.');
    if (!dot || g_strcmp0(dot + 1, frame->method) != 0)
        return false;
    g_autofree char *class_name = g_strndup(pattern, dot - pattern);
    return class_matches(class_name, frame->class_name);
}

bool line_range_holds(const struct line_range *line_range, const struct frame *frame)
{
    if (frame->line < line_range->first || frame->line > line_range->last)
        return false;
    const char *dot = strrchr(frame->class_name, '.');
    g_autofree char *folder = g_strndup(frame->class_name, dot ? dot + 1 - frame->class_name : 0);
    g_autofree char *own = g_strconcat("/", g_strdelimit(folder, ".", '/'), frame->file, NULL);
    g_autofree char *given = g_strconcat("/", line_range->file, NULL);
    return (frame->file && (g_str_has_suffix(own, given) || g_str_has_suffix(given, own))) ||
           class_matches(line_range->file, frame->class_name) ||
           method_matches(line_range->file, frame);
}

void filter_clear(struct filter *filter)
{
    g_clear_pointer(&filter->line_ranges, g_array_unref);
    g_clear_pointer(&filter->shapes, g_strfreev);
    g_clear_pointer(&filter->iterations, g_array_unref);
    g_clear_pointer(&filter->owner, g_hash_table_unref);
}

void filter_add_line_range(struct filter *filter, const struct line_range *line_range)
{
    if (!filter->line_ranges) {
        filter->line_ranges = g_array_new(FALSE, FALSE, sizeof(struct line_range));
        g_array_set_clear_func(filter->line_ranges, (GDestroyNotify)line_range_clear);
    }
    g_array_append_vals(filter->line_ranges, line_range, 1);
}

static bool has_class(const struct stack *stack, char *const *patterns)
{
    for (int depth = 0; stack_frame(stack, depth); depth++)
        for (char *const *pattern = patterns; *pattern; pattern++)
            if (class_matches(*pattern, stack_frame(stack, depth)->class_name))
                return true;
    return false;
}

static bool has_line_in(const struct stack *stack, const GArray *line_ranges)
{
    for (int depth = 0; stack_frame(stack, depth); depth++)
        for (guint i = 0; i < line_ranges->len; i++)
            if (line_range_holds(&g_array_index(line_ranges, struct line_range, i),
                                 stack_frame(stack, depth)))
                return true;
    return false;
}

static bool name_passes(const struct filter *filter, const void *name)
{
    return text_matches_any(filter->names, name);
}

static bool stack_passes(const struct filter *filter, const void *stack)
{
    return (!filter->classes || has_class(stack, filter->classes)) &&
           (!filter->excluded || !has_class(stack, filter->excluded)) &&
           (!filter->line_ranges || has_line_in(stack, filter->line_ranges));
}

static bool id_passes(char *const *globs, const char *id)
{
    return !globs || (id && text_matches_any(globs, id));
}

static bool process_passes(const struct filter *filter, const void *data)
{
    const struct process *process = data;
    g_autofree char *pid = g_strdup_printf("%" G_GINT64_FORMAT, process->pid);
    return id_passes(filter->pids, pid) && id_passes(filter->hosts, process->host) &&
           id_passes(filter->executors, process->executor) &&
           id_passes(filter->applications, process->application);
}

static bool thread_passes(const struct filter *filter, const void *data)
{
    const struct thread *thread = data;
    g_autofree char *tid = g_strdup_printf("%" G_GINT64_FORMAT, thread->tid);
    return text_matches_any(filter->threads, thread->name) ||
           text_matches_any(filter->threads, tid);
}

/* Names such as "h[0]" are no globs of themselves. */
static bool label_passes(char *const *globs, const char *name)
{
    return id_passes(globs, name) || (name && g_strv_contains((const char *const *)globs, name));
}

static bool scope_passes(const struct filter *filter, const void *data)
{
    const struct scope *scope = data ?: &(const struct scope){.layer_index = NO_LAYER};
    g_autofree char *index = g_strdup_printf("%" G_GINT64_FORMAT, scope->layer_index);
    return (label_passes(filter->layers, scope->layer) ||
            (scope->layer_index != NO_LAYER && label_passes(filter->layers, index))) &&
           id_passes(filter->phases, phase_name(scope->phase)) &&
           label_passes(filter->variables, scope->variable);
}

static bool test_passes(const struct filter *filter, const void *data)
{
    const struct test *test = data;
    for (const char *name = test ? test->name : NULL; name; name = strchr(name, '.'))
        if (label_passes(filter->tests, name += name[0] == '.'))
            return true;
    return !filter->tests;
}

static bool iteration_passes(const struct filter *filter, int64_t iteration)
{
    for (guint i = 0; filter->iterations && i < filter->iterations->len; i++) {
        const struct iteration_range *range =
            &g_array_index(filter->iterations, struct iteration_range, i);
        if (iteration >= range->first && iteration <= range->last)
            return true;
    }
    return !filter->iterations;
}

bool filter_passes_scope(const struct filter *filter, const struct op *op)
{
    return iteration_passes(filter, op->iteration) && scope_passes(filter, op->scope) &&
           test_passes(filter, op->test);
}

static bool shape_matches(const char *pattern, const struct layout *layout)
{
    g_autoptr(GString) shape = g_string_new(NULL);
    layout_append_list(shape, layout->shape, layout->rank);
    /* As paths, so that a star stands for one size. */
    g_autofree char *glob = g_strdelimit(g_strdup(pattern), "[,]", '/');
    return fnmatch(glob, g_strdelimit(shape->str, "[,]", '/'), FNM_PATHNAME) == 0 &&
           (layout->rank > 0 || g_str_equal(pattern, "[]"));
}

bool filter_passes_layout(const struct filter *filter, const struct layout *layout)
{
    bool shaped = !filter->shapes;
    for (char **shape = filter->shapes; !shaped && *shape; shape++)
        shaped = shape_matches(*shape, layout);
    return shaped && text_matches_any(filter->dtypes, layout->dtype->name);
}

struct filter_matcher {
    const struct filter *filter;
    GHashTable *verdicts; /* 1 + whether it passes, by the address of a part; NULL is no stack */
    bool statuses[OP_STATUSES];
};

struct filter_matcher *filter_matcher_new(const struct filter *filter)
{
    struct filter_matcher matcher = {.filter = filter, .verdicts = g_hash_table_new(NULL, NULL)};
    for (enum op_status status = 0; status < OP_STATUSES; status++)
        matcher.statuses[status] = text_matches_any(filter->statuses, op_status_name(status));
    return g_memdup2(&matcher, sizeof matcher);
}

void filter_matcher_free(struct filter_matcher *matcher)
{
    g_hash_table_unref(matcher->verdicts);
    g_free(matcher);
}

static bool passes(struct filter_matcher *matcher,
                   bool (*test)(const struct filter *filter, const void *part), const void *part)
{
    int verdict = GPOINTER_TO_INT(g_hash_table_lookup(matcher->verdicts, part));
    if (!verdict) {
        verdict = 1 + test(matcher->filter, part);
        g_hash_table_insert(matcher->verdicts, (gpointer)part, GINT_TO_POINTER(verdict));
    }
    return verdict - 1;
}

static bool header_passes(struct filter_matcher *matcher, const struct op_header *op)
{
    const struct filter *filter = matcher->filter;
    int64_t ns = op->duration_ns < 0 ? INT64_MAX : op->duration_ns;
    bool by_stack = filter->classes || filter->excluded || filter->line_ranges;
    bool by_process = filter->pids || filter->hosts || filter->executors || filter->applications;
    bool by_scope = filter->layers || filter->phases || filter->variables;
    return matcher->statuses[op->status] && ns >= filter->shortest_ns && ns <= filter->longest_ns &&
           iteration_passes(filter, op->iteration) &&
           (!filter->names || passes(matcher, name_passes, op->name)) &&
           (!by_scope || (op->scope && passes(matcher, scope_passes, op->scope))) &&
           (!filter->tests || (op->test && passes(matcher, test_passes, op->test))) &&
           (!by_stack || passes(matcher, stack_passes, op->stack)) &&
           (!by_process || passes(matcher, process_passes, op->thread->process)) &&
           (!filter->threads || passes(matcher, thread_passes, op->thread));
}

static bool layout_passes(const struct filter *filter, const void *layout)
{
    return filter_passes_layout(filter, layout);
}

static bool arrays_pass(struct filter_matcher *matcher, const struct op *op)
{
    if (!matcher->filter->dtypes && !matcher->filter->shapes)
        return true;
    for (enum side side = INPUTS; side < SIDES; side++)
        for (unsigned i = 0; i < op->counts[side]; i++)
            if (op->arrays[side][i].layout &&
                passes(matcher, layout_passes, op->arrays[side][i].layout))
                return true;
    return false;
}

bool filter_matcher_passes(struct filter_matcher *matcher, const struct op *op)
{
    struct op_header header = op_header_of(op);
    return op->id >= matcher->filter->first && op->id <= matcher->filter->last &&
           header_passes(matcher, &header) && arrays_pass(matcher, op);
}

struct pass {
    struct filter_matcher *matcher;
    GArray *ids; /* of the ops in this block whose arrays pass */
    guint next;
    op_header_visitor *visit;
    void *data;
    bool ended;
};

static bool take_op(const struct op_header *op, void *data)
{
    struct pass *pass = data;
    if (header_passes(pass->matcher, op))
        pass->ended = !pass->visit(op, pass->data);
    return !pass->ended;
}

static int64_t id_at(const struct pass *pass, guint index)
{
    return g_array_index(pass->ids, int64_t, index);
}

static bool take_noted_op(const struct op_header *op, void *data)
{
    struct pass *pass = data;
    while (pass->next + 1 < pass->ids->len && id_at(pass, pass->next) < op->id)
        pass->next++;
    return id_at(pass, pass->next) != op->id || take_op(op, pass);
}

static void take_block(struct pass *pass, struct log_reader *reader)
{
    for (guint start = 0, end = 0; start < pass->ids->len && !pass->ended; start = ++end) {
        while (end + 1 < pass->ids->len && id_at(pass, end + 1) - id_at(pass, end) <= SEEK_OPS)
            end++;
        pass->next = start;
        scan_ops(reader, id_at(pass, start), id_at(pass, end), take_noted_op, pass);
    }
}

void filter_ops(const struct filter *filter, struct log_reader *reader, op_header_visitor *visit,
                void *data)
{
    g_autoptr(FilterMatcher) matcher = filter_matcher_new(filter);
    struct pass pass = {matcher, .visit = visit, .data = data};
    if (!filter->dtypes && !filter->shapes) {
        scan_ops(reader, filter->first, filter->last, take_op, &pass);
        return;
    }
    g_autoptr(ShapeScan) shape_scan = shape_scan_new(filter, reader);
    while (!pass.ended && log_reader_check(reader, NULL) &&
           (pass.ids = shape_scan_next(shape_scan))) {
        take_block(&pass, reader);
        g_array_unref(pass.ids);
    }
}
