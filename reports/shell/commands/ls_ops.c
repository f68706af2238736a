#include "reports/shell/commands/ls_ops.h"

#include "base/text.h"
#include "reports/common/json.h"
#include "reports/common/op_json.h"
#include "reports/shell/render/show.h"

#include <string.h>

enum { SPARE_OPS = 4096 }; /* gathered past the limit before the worst are dropped */

struct lister {
    const struct request *request;
    const struct listing *listing;
    int64_t found;
    GArray *held; /* of struct op_header, unless the ops can be shown as they come */
    bool is_full; /* the first `limit` of those are in order, and are the best so far */
    struct table *table;
    struct op_json *json;
    struct json *out;
};

static bool show(struct lister *lister, int64_t id)
{
    g_autoptr(Op) op = log_reader_op(lister->request->reader, id);
    if (op && lister->json) {
        op_json_add(lister->json, lister->out, NULL, op);
        json_spill(lister->out);
    } else if (op) {
        show_op_row(lister->table, op);
    }
    return op;
}

static bool show_at_once(const struct op_header *op, void *data)
{
    struct lister *lister = data;
    return lister->found++ < lister->listing->limit && show(lister, op->id) &&
           lister->found < lister->listing->limit;
}

/* An op that never ended is the slowest. */
static gint compare_ops(gconstpointer first, gconstpointer second, gpointer data)
{
    const struct op_header *a = first, *b = second;
    const struct listing *listing = data;
    uint64_t x = a->duration_ns, y = b->duration_ns;
    int sign = listing->order == BY_TIME   ? (x < y) - (x > y)
               : listing->order == BY_NAME ? strcmp(a->name, b->name)
                                           : 0;
    sign = sign ?: (a->id > b->id) - (a->id < b->id);
    return listing->reverse ? -sign : sign;
}

static void keep_best(struct lister *lister)
{
    g_array_sort_with_data(lister->held, compare_ops, (gpointer)lister->listing);
    g_array_set_size(lister->held, MIN(lister->held->len, lister->listing->limit));
}

static bool hold(const struct op_header *op, void *data)
{
    struct lister *lister = data;
    const struct listing *listing = lister->listing;
    lister->found++;
    if (lister->is_full &&
        compare_ops(op, &g_array_index(lister->held, struct op_header, listing->limit - 1),
                    (gpointer)listing) > 0)
        return true;
    if (((int64_t)g_array_append_vals(lister->held, op, 1)->len - SPARE_OPS) / 2 >=
        listing->limit) {
        keep_best(lister);
        lister->is_full = true;
    }
    return listing->limit > 0;
}

static void show_group(struct lister *lister, const GPtrArray *ops)
{
    struct log_reader *reader = lister->request->reader;
    const struct frame *frame = stack_headline(((struct op_header *)ops->pdata[0])->stack);
    if (lister->json) {
        json_begin_object(lister->out, NULL);
        op_json_add_frame(reader, lister->out, "line", frame);
        json_begin_array(lister->out, "ops");
    } else {
        g_autofree char *line = frame_location(frame);
        g_autofree char *source = show_source(reader, frame);
        g_autofree char *count = text_count(ops->len, "op");
        terminal_print(STYLE_NAME, "%s", line);
        terminal_line(" (%s)%s%s", count, source ? "  " : "", source ?: "");
        lister->table = show_op_table(2, false);
    }
    for (guint i = 0; i < ops->len && show(lister, ((struct op_header *)ops->pdata[i])->id); i++)
        continue;
    g_clear_pointer(&lister->table, table_end);
    if (lister->json) {
        json_end(lister->out);
        json_end(lister->out);
    }
}

/* Lines come in the order of their first ops. */
static void show_groups(struct lister *lister)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_frame = g_hash_table_new(frame_hash, frame_equal);
    for (guint i = 0; i < lister->held->len; i++) {
        static const struct frame unknown;
        struct op_header *op = &g_array_index(lister->held, struct op_header, i);
        const struct frame *frame = stack_headline(op->stack) ?: &unknown;
        GPtrArray *group = g_hash_table_lookup(by_frame, frame);
        if (!group) {
            g_ptr_array_add(groups, group = g_ptr_array_new());
            g_hash_table_insert(by_frame, (gpointer)frame, group);
        }
        g_ptr_array_add(group, op);
    }
    for (guint i = 0; i < groups->len && log_reader_check(lister->request->reader, NULL); i++)
        show_group(lister, groups->pdata[i]);
}

int64_t ls_ops(const struct request *request, const struct listing *listing)
{
    g_autoptr(OpJson) json = request->json ? op_json_new(request->reader, NULL) : NULL;
    g_autoptr(Json) out = json_new_array();
    g_autoptr(GArray) held = g_array_new(FALSE, FALSE, sizeof(struct op_header));
    g_autoptr(Table) table = json || listing->grouped ? NULL : show_op_table(0, true);
    struct lister lister = {request, listing, .held = held, .table = table, .json = json, out};
    bool in_order = listing->order == BY_ID && !listing->reverse && !listing->grouped;
    filter_ops(&listing->filter, request->reader, in_order ? show_at_once : hold, &lister);
    keep_best(&lister);
    if (listing->grouped)
        show_groups(&lister);
    else
        for (guint i = 0;
             i < held->len && show(&lister, g_array_index(held, struct op_header, i).id);)
            i++;
    if (json && log_reader_check(request->reader, NULL))
        json_print(out);
    return lister.found;
}
