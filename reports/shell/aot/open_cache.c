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

static bool add_file(struct open_cache *open, const struct aot_file *file)
{
    for (guint i = 0; i < open->files->len; i++) {
        const struct aot_file *known = &g_array_index(open->files, struct aot_file, i);
        if (known->path == file->path)
            return true;
        if (known->kind == file->kind && !known->is_piece && !file->is_piece)
            return false;
    }
    g_array_append_vals(open->files, file, 1);
    return true;
}

bool open_cache_add(struct open_cache *open, const struct aot_file *file)
{
    if (!add_file(open, file))
        return false;
    g_autoptr(GArray) rotated = g_array_new(FALSE, FALSE, sizeof(struct aot_file));
    aot_file_add_rotated(file, rotated);
    for (guint i = 0; i < rotated->len; i++)
        add_file(open, &g_array_index(rotated, struct aot_file, i));
    return true;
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
    for (guint i = 0; i < open->warnings->len; i++) {
        const struct aot_warning *warning = &g_array_index(open->warnings, struct aot_warning, i);
        g_autofree char *text =
            warning->kind == AOT_WARNING_MIXED ? aot_warning_text(open->cache, warning) : NULL;
        if (text)
            cli_say("%s", text);
    }
}

bool open_cache_read(struct open_cache *open, GError **error)
{
    if (open->read_files == open->files->len)
        return open->cache || fail(error, "no file of this AOT cache could be read; load another");
    struct aot_cache *cache = aot_load(open->files, error);
    if (!cache) {
        g_array_set_size(open->files, open->read_files);
        return false;
    }
    forget_contents(open);
    open->cache = cache;
    open->warnings = aot_warnings(cache);
    open->read_files = open->files->len;
    say_what_is_amiss(open);
    return true;
}
