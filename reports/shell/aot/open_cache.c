#include "reports/shell/aot/open_cache.h"

#include "aot/load.h"
#include "base/cli.h"
#include "reports/shell/aot/wording.h"

struct open_cache *open_cache_new(void)
{
    struct open_cache open = {g_array_new(FALSE, FALSE, sizeof(struct aot_file)),
                              .dismissed = g_hash_table_new(NULL, NULL)};
    return g_memdup2(&open, sizeof open);
}

static void forget_contents(struct open_cache *open)
{
    g_clear_pointer(&open->cache, aot_cache_free);
    g_clear_pointer(&open->warnings, g_array_unref);
    g_hash_table_remove_all(open->dismissed);
}

void open_cache_free(struct open_cache *open)
{
    forget_contents(open);
    g_array_unref(open->files);
    g_hash_table_unref(open->dismissed);
    g_free(open);
}

static bool add_file(GArray *files, const struct aot_file *file)
{
    for (guint i = 0; i < files->len; i++) {
        struct aot_file *known = &g_array_index(files, struct aot_file, i);
        if (aot_file_is_same(known, file)) {
            *known = *file;
            return true;
        }
        if (known->kind == file->kind && !known->is_piece && !file->is_piece)
            return false;
    }
    g_array_append_vals(files, file, 1);
    return true;
}

static bool drop_file(GArray *files, const char *path)
{
    for (guint i = 0; i < files->len; i++)
        if (g_array_index(files, struct aot_file, i).path == path)
            return g_array_remove_index(files, i);
    return false;
}

bool open_cache_add(struct open_cache *open, const struct aot_file *file)
{
    bool is_added = add_file(open->files, file);
    open->is_read &= !is_added;
    return is_added;
}

static GArray *with_rotated(const GArray *named)
{
    GArray *files = g_array_copy((GArray *)named);
    g_autoptr(GArray) rotated = g_array_new(FALSE, FALSE, sizeof(struct aot_file));
    for (guint i = 0; i < named->len; i++)
        aot_file_add_rotated(&g_array_index(named, struct aot_file, i), rotated);
    for (guint i = 0; i < rotated->len; i++)
        add_file(files, &g_array_index(rotated, struct aot_file, i));
    return files;
}

static void say_if_alone(const struct aot_cache *cache, enum aot_file_kind kind,
                         enum aot_file_kind parent, const char *lack)
{
    if (aot_file_of(cache, kind) && !aot_file_of(cache, parent))
        cli_say("%s has no .0 file beside it, so %s", aot_file_of(cache, kind)->path, lack);
}

static void say_what_is_amiss(const struct open_cache *open)
{
    const GArray *files = open->cache->files;
    bool has_start = false;
    for (guint i = 0; i < files->len; i++) {
        const struct aot_file *file = &g_array_index(files, struct aot_file, i);
        has_start |= file->kind == AOT_PRODUCTION_LOG && !file->is_piece;
        if (file->is_cut)
            cli_say("%s is cut short in the middle of a line, so its counts may be too low",
                    file->path);
    }
    if (!has_start && aot_file_of(open->cache, AOT_PRODUCTION_LOG))
        cli_say("%s lacks the start of its run, so its counts are too low",
                aot_file_of(open->cache, AOT_PRODUCTION_LOG)->path);
    say_if_alone(open->cache, AOT_MAP, AOT_PARENT_MAP,
                 "skipped classes, and most methods that ran, are not known");
    say_if_alone(open->cache, AOT_TRAINING_LOG, AOT_PARENT_LOG,
                 "most reverted entries are not known");
    for (guint i = 0; i < open->warnings->len; i++) {
        const struct aot_warning *warning = &g_array_index(open->warnings, struct aot_warning, i);
        g_autofree char *text =
            warning->kind == AOT_WARNING_MIXED || warning->kind == AOT_WARNING_REFUSED
                ? aot_warning_text(open->cache, warning)
                : NULL;
        if (text)
            cli_say("%s", text);
    }
}

bool open_cache_read(struct open_cache *open, GError **error)
{
    if (open->is_read)
        return true;
    forget_contents(open);
    g_autoptr(GArray) files = with_rotated(open->files);
    while (!open->cache) {
        g_autoptr(GError) cause = NULL;
        const char *failed = NULL;
        if (!files->len)
            return fail(error, "no file of this AOT cache could be read; load another");
        if ((open->cache = aot_load(files, &failed, &cause)))
            break;
        if (drop_file(open->files, failed))
            return fail(error, "%s", cause->message);
        drop_file(files, failed);
        cli_say("%s", cause->message);
    }
    open->warnings = aot_warnings(open->cache);
    open->is_read = true;
    say_what_is_amiss(open);
    return true;
}
