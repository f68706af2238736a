#include "user/breakpoints/breakpoints.h"

#include "base/text.h"
#include "bpf/events.h"
#include "reports/common/filter_options.h"

/* It has a place, or a glob of op names or of layers, or else is for NaN and Inf. */
struct breakpoint {
    int number;
    bool is_enabled;
    struct line_range line_range;
    char *glob, *layer;
    struct filter condition;
    int64_t hits, ignored_hits;
};

struct breakpoints {
    GArray *all;
};

static void breakpoint_clear(gpointer data)
{
    struct breakpoint *breakpoint = data;
    line_range_clear(&breakpoint->line_range);
    g_free(breakpoint->glob);
    g_free(breakpoint->layer);
    filter_clear(&breakpoint->condition);
}

static GArray *list_new(void)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(struct breakpoint));
    g_array_set_clear_func(all, breakpoint_clear);
    return all;
}

struct breakpoints *breakpoints_new(void)
{
    return g_memdup2(&(struct breakpoints){list_new()}, sizeof(struct breakpoints));
}

void breakpoints_free(struct breakpoints *breakpoints)
{
    g_array_unref(breakpoints->all);
    g_free(breakpoints);
}

static struct breakpoint *at(const struct breakpoints *breakpoints, guint index)
{
    return &g_array_index(breakpoints->all, struct breakpoint, index);
}

static const struct breakpoint *find(const struct breakpoints *breakpoints, int number)
{
    for (guint i = 0; i < breakpoints->all->len; i++)
        if (at(breakpoints, i)->number == number)
            return at(breakpoints, i);
    return NULL;
}

void breakpoints_replace(struct breakpoints *breakpoints, const cJSON *list)
{
    GArray *all = list_new();
    const cJSON *entry;
    cJSON_ArrayForEach(entry, list)
    {
        const struct breakpoint *former = find(breakpoints, control_number(entry, "number"));
        struct breakpoint breakpoint = {control_number(entry, "number"),
                                        control_number(entry, "enabled") > 0,
                                        .glob = g_strdup(control_text(entry, "op")),
                                        .layer = g_strdup(control_text(entry, "layer")),
                                        .hits = former ? former->hits : 0,
                                        .ignored_hits = control_count(entry, "ignored_hits")};
        breakpoint.is_enabled &=
            filter_parse(control_text(entry, "condition") ?: "", &breakpoint.condition, NULL);
        if (control_text(entry, "line"))
            breakpoint.is_enabled &=
                line_range_parse(control_text(entry, "line"), &breakpoint.line_range, NULL);
        g_array_append_val(all, breakpoint);
    }
    g_array_unref(breakpoints->all);
    breakpoints->all = all;
}

void breakpoints_add_hits(const struct breakpoints *breakpoints, cJSON *message)
{
    cJSON *list = cJSON_AddArrayToObject(message, "breakpoints");
    for (guint i = 0; i < breakpoints->all->len; i++) {
        cJSON *entry = cJSON_CreateObject();
        control_add_count(entry, "number", at(breakpoints, i)->number);
        control_add_count(entry, "hits", at(breakpoints, i)->hits);
        cJSON_AddItemToArray(list, entry);
    }
}

bool breakpoints_has(const struct breakpoints *breakpoints, int number)
{
    const struct breakpoint *breakpoint = find(breakpoints, number);
    return breakpoint && breakpoint->is_enabled;
}

static bool comes_before(const struct breakpoint *breakpoint)
{
    return breakpoint->glob || breakpoint->layer || breakpoint->line_range.file;
}

uint32_t breakpoints_holds(const struct breakpoints *breakpoints)
{
    uint32_t holds = 0;
    for (guint i = 0; i < breakpoints->all->len; i++)
        if (at(breakpoints, i)->is_enabled)
            holds |= comes_before(at(breakpoints, i)) ? HOLD_BEFORE : HOLD_AFTER;
    return holds;
}

static bool matches(const struct breakpoint *breakpoint, const struct op *op, bool is_before)
{
    if (is_before != comes_before(breakpoint) || !filter_passes_scope(&breakpoint->condition, op))
        return false;
    if (!is_before)
        return true;
    if (breakpoint->layer)
        return filter_passes_scope(&(struct filter){.layers = (char *[]){breakpoint->layer, NULL}},
                                   op);
    if (breakpoint->glob)
        return text_matches_any((char *[]){breakpoint->glob, NULL}, op->name);
    for (int depth = 0; stack_frame(op->stack, depth); depth++)
        if (line_range_holds(&breakpoint->line_range, stack_frame(op->stack, depth)))
            return true;
    return false;
}

static int hit(struct breakpoints *breakpoints, const struct op *op, bool is_before)
{
    int first = NO_BREAKPOINT;
    for (guint i = 0; i < breakpoints->all->len; i++) {
        struct breakpoint *breakpoint = at(breakpoints, i);
        if (breakpoint->is_enabled && matches(breakpoint, op, is_before) &&
            ++breakpoint->hits > breakpoint->ignored_hits)
            first = first ?: breakpoint->number;
    }
    return first;
}

int breakpoints_hit_before(struct breakpoints *breakpoints, const struct op *op)
{
    return hit(breakpoints, op, true);
}

int breakpoints_hit_nonfinite(struct breakpoints *breakpoints, const struct op *op)
{
    return hit(breakpoints, op, false);
}

static enum finiteness as_written(const struct array *array, void *writer)
{
    return log_writer_finiteness(writer, array);
}

int breakpoints_nonfinite_output(struct log_writer *writer, const struct op *op)
{
    return finiteness_first_new(op, &(struct finiteness_source){.of = as_written, .data = writer});
}
