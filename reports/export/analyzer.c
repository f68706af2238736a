/* The agent's folder of reports: a file for each op name, with its events by source line. */
#include "base/cli.h"
#include "base/text.h"
#include "reports/analyzer/event.h"
#include "reports/common/json.h"
#include "reports/common/spill.h"
#include "reports/export/export.h"

#include <errno.h>

/* The events of one op name on one line. */
struct group {
    const char *name, *line; /* interned */
    guint number;
};

struct filing {
    struct event_writer *events;
    struct spill *spill;
    GHashTable *groups;
    const struct group *group; /* of the event being spilled */
    int spill_errno;
    FILE *file;
    int64_t count;
};

static guint group_hash(gconstpointer key)
{
    const struct group *group = key;
    return g_direct_hash(group->name) * 31 + g_direct_hash(group->line);
}

static gboolean group_equal(gconstpointer first, gconstpointer second)
{
    const struct group *a = first, *b = second;
    return a->name == b->name && a->line == b->line;
}

static gint by_name_and_first_op(gconstpointer first, gconstpointer second)
{
    const struct group *a = first, *b = second;
    return strcmp(a->name, b->name) ?: (a->number > b->number) - (a->number < b->number);
}

static void to_spill(const GString *text, void *context)
{
    struct filing *filing = context;
    if (!filing->spill_errno && !spill_add(filing->spill, filing->group->number, text))
        filing->spill_errno = errno;
}

static void to_file(const char *text, size_t size, void *context)
{
    struct filing *filing = context;
    event_writer_expand(filing->events, filing->file, text, size);
}

static void spill_op(struct filing *filing, const struct op *op)
{
    const struct group key = {op->name, event_writer_line(filing->events, op),
                              g_hash_table_size(filing->groups)};
    struct group *group = g_hash_table_lookup(filing->groups, &key);
    const char *before = group ? ",\n" : "";
    if (!group)
        g_hash_table_add(filing->groups, group = g_memdup2(&key, sizeof key));
    filing->group = group;
    event_writer_abridge(filing->events, before, op, to_spill, filing);
    filing->count++;
}

/* A comparison of folders has only their files to tell it that ops are missing. */
static void end_file(struct json *out, FILE *file, const GPtrArray *gaps)
{
    json_end(out);
    if (gaps->len) {
        json_begin_array(out, "oplogGaps");
        for (guint i = 0; i < gaps->len; i++)
            json_add_text(out, NULL, gaps->pdata[i]);
    }
    g_string_append_c(json_finish(out), '\n');
    json_flush(out, file);
}

static bool write_files(struct filing *filing, struct export_dir *folder, const GPtrArray *gaps,
                        GError **error)
{
    g_autoptr(GList) groups =
        g_list_sort(g_hash_table_get_keys(filing->groups), by_name_and_first_op);
    g_autoptr(Json) out = json_new();
    for (const GList *link = groups; link && !filing->spill_errno; link = link->next) {
        const struct group *group = link->data;
        if (!filing->file) {
            filing->file = export_dir_add(folder, group->name, ".json", error);
            if (!filing->file)
                return false;
            json_begin_object(json_reset(out), NULL);
            json_begin_object(out, "opLogEvents");
        }
        json_newline(out);
        json_begin_array(out, group->line);
        json_newline(out);
        json_member(out, NULL);
        json_flush(out, filing->file);
        if (!spill_drain(filing->spill, group->number, to_file, filing))
            filing->spill_errno = errno;
        json_newline(out);
        json_end(out);
        if (!link->next || ((const struct group *)link->next->data)->name != group->name)
            end_file(out, g_steal_pointer(&filing->file), gaps);
    }
    return true;
}

bool export_agent(const struct export_request *request, GError **error)
{
    const char *path = request->output ?: "jsonReports";
    g_autoptr(ExportDir) folder = export_folder(path, error);
    int scratch = folder ? export_dir_scratch(folder, error) : -1;
    if (scratch < 0)
        return false;
    g_autoptr(Spill) spill = spill_new(scratch);
    g_autoptr(EventWriter) events = event_writer_new(request->reader, EVENT_IN_FOLDER);
    g_autoptr(GHashTable) groups = g_hash_table_new_full(group_hash, group_equal, g_free, NULL);
    struct filing filing = {.events = events, .spill = spill, .groups = groups};
    for (const struct op *op; !filing.spill_errno && (op = export_next(request));)
        spill_op(&filing, op);

    g_autoptr(GPtrArray) gaps = export_gaps(request->run, true);
    if (!export_check(request, error) || !write_files(&filing, folder, gaps, error))
        return false;
    if (filing.spill_errno)
        return fail(error, "cannot write in %s: %s", path, g_strerror(filing.spill_errno));
    if (!filing.count)
        return export_refuse_no_ops(request, error);
    if (!export_dir_commit(folder, error))
        return false;
    g_autofree char *ops = text_count(filing.count, "op");
    cli_say("%s in %s", ops, path);
    cli_say_count(event_writer_not_kept(events), "array",
                  "written as null, since the log has no values");
    cli_say_count(export_dir_count_others(folder, ".json"), "other JSON file",
                  "left in the folder, which a comparison will take for ops");
    return true;
}
