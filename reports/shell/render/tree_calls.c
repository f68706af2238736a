#include "reports/shell/render/tree_calls.h"

#include "base/cli.h"
#include "base/text.h"
#include "base/units.h"
#include "reports/common/json.h"
#include "reports/common/op_json.h"
#include "reports/shell/render/outline.h"
#include "reports/shell/render/show.h"

#include <string.h>

/* A frame, or else a name: an op's, or what stands for frames that the log lacks. */
struct call {
    const struct frame *frame;
    const char *name;
    bool is_op, is_shown, is_last;
    int depth;
    struct total total;
    GPtrArray *children;
};

static void call_free(gpointer data)
{
    struct call *call = data;
    g_ptr_array_unref(call->children);
    g_free(call);
}

/* `all` owns the calls. */
static struct call *enter(GPtrArray *all, struct call *parent, struct call wanted,
                          const struct total *total)
{
    struct call *call = NULL;
    for (guint i = 0; i < parent->children->len && !call; i++) {
        struct call *child = parent->children->pdata[i];
        if (wanted.frame ? child->frame && frame_equal(child->frame, wanted.frame)
                         : child->name == wanted.name)
            call = child;
    }
    if (!call) {
        wanted.depth = parent->depth + 1;
        wanted.children = g_ptr_array_new();
        g_ptr_array_add(all, call = g_memdup2(&wanted, sizeof wanted));
        g_ptr_array_add(parent->children, call);
    }
    total_add(&call->total, total);
    return call;
}

static void add_path(GPtrArray *all, struct call *call, const struct total *total, bool verbose)
{
    const struct stack *stack = total->first.stack;
    if (!stack || stack->cut)
        call = enter(all, call, (struct call){.name = stack ? "[cut]" : "[no stack]"}, total);
    int innermost = stack && !verbose && stack_site(stack) ? stack->site : 0;
    for (int depth = stack ? (int)stack->frames->len - 1 : -1; depth >= innermost; depth--)
        call = enter(all, call, (struct call){.frame = stack_frame(stack, depth)}, total);
    enter(all, call, (struct call){.name = total->first.name, .is_op = true}, total);
}

static gint costliest_first(gconstpointer a, gconstpointer b)
{
    return total_compare_time(&(*(struct call *const *)a)->total,
                              &(*(struct call *const *)b)->total);
}

static void show_call(struct log_reader *reader, struct outline *outline, const struct call *call)
{
    if (outline->json) {
        outline_start(outline, call->depth, call->is_last);
        op_json_add_frame(reader, outline->json, "frame", call->frame);
        json_add_text(outline->json, "op", call->is_op ? call->name : NULL);
        show_add_counts(outline->json, &call->total);
        return;
    }
    g_autofree char *ops = text_count(call->total.ops, NULL);
    g_autofree char *time = units_format_time(call->total.total_ns);
    terminal_print(STYLE_PLAIN, "%9s %10s  ", ops, time);
    outline_start(outline, call->depth, call->is_last);
    if (call->frame) {
        struct frame brief = *call->frame;
        const char *dot = strrchr(brief.class_name, '.');
        brief.class_name = dot ? dot + 1 : brief.class_name;
        g_autofree char *text = frame_text(&brief);
        terminal_line("%s", text);
    } else {
        terminal_print(call->is_op ? STYLE_NAME : STYLE_PROBLEM, "%s", call->name);
        terminal_newline();
    }
}

static void show_calls(struct log_reader *reader, struct outline *outline, struct call *root)
{
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    for (struct call *call = root; call;
         call = waiting->len ? g_ptr_array_steal_index(waiting, waiting->len - 1) : NULL) {
        if (call != root)
            show_call(reader, outline, call);
        g_ptr_array_sort(call->children, costliest_first);
        guint before = waiting->len;
        for (guint i = call->children->len; i-- > 0;) {
            struct call *child = call->children->pdata[i];
            child->is_last = waiting->len == before;
            if (child->is_shown)
                g_ptr_array_add(waiting, child);
        }
    }
}

void tree_calls(const struct request *request, const struct filter *filter, int64_t levels,
                int64_t most)
{
    g_autoptr(GArray) tallies = total_ops(request->reader, filter);
    if (!log_reader_check(request->reader, NULL))
        return;
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(call_free);
    g_autoptr(GPtrArray) roots = g_ptr_array_new();
    struct call root = {.depth = -1, .children = roots};
    for (guint i = 0; i < tallies->len; i++)
        add_path(all, &root, &g_array_index(tallies, struct total, i),
                 request_flag(request, "verbose"));
    /* The sort is stable, and a caller costs at least what it calls: it is chosen first. */
    g_ptr_array_sort(all, costliest_first);
    int64_t within = 0;
    for (guint i = 0; i < all->len; i++) {
        struct call *call = all->pdata[i];
        call->is_shown = call->depth <= levels && within++ < most;
    }

    g_auto(Outline) outline = outline_new(request->json);
    if (request->json) {
        json_begin_array(outline.json, NULL);
    } else if (all->len) {
        terminal_print(STYLE_HEADING, "%9s %10s  call", "ops", "time");
        terminal_newline();
    }
    show_calls(request->reader, &outline, &root);
    if (request->json)
        json_print(outline_finish(&outline));
    else if (!all->len)
        cli_say("no op matches");
    cli_say_count(MAX(within - most, 0), "cheaper call", "left out; raise --max");
}
