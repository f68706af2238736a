#include "aot/load.h"

#include "aot/parsers.h"

static gint by_kind(gconstpointer first, gconstpointer second)
{
    return (int)((const struct aot_file *)first)->kind -
           (int)((const struct aot_file *)second)->kind;
}

static bool read_file(struct aot_cache *cache, struct aot_file *file, GHashTable *entries,
                      GError **error)
{
    char buffer[1 << 16];
    g_auto(AotLines) lines = {.stream = fopen(file->path, "re")};
    if (!lines.stream)
        return fail_errno(error, "cannot read %s", file->path);
    setvbuf(lines.stream, buffer, _IOFBF, sizeof buffer);
    bool is_whole = true;
    if (file->kind == AOT_MAP || file->kind == AOT_PARENT_MAP)
        is_whole = aot_parse_map(cache, &lines, file->kind);
    else
        aot_parse_log(cache, &lines, file->kind, entries);
    file->is_cut = lines.is_cut;
    if (ferror(lines.stream))
        return fail_errno(error, "cannot read %s", file->path);
    return is_whole || fail(error,
                            "the map %s is cut short; write it again with filesize=0, so that "
                            "the JVM does not rotate it",
                            file->path);
}

/* What training data says goes up to its method, and from there to the class. */
static void sum_up(struct aot_cache *cache)
{
    for (guint i = 0; i < cache->elements->len; i++) {
        const struct aot_element *element = aot_element(cache, (int32_t)i);
        uint8_t flags =
            element->type >= AOT_CLASS_TRAINING ? AOT_TRAINED : element->flags & AOT_RUN;
        for (int32_t at = element->owner; flags && at != AOT_NONE;
             at = aot_element(cache, at)->owner) {
            struct aot_element *owner = aot_element(cache, at);
            owner->flags |= flags;
            owner->levels |= owner->type == AOT_METHOD ? element->levels : 0;
        }
    }
}

struct aot_cache *aot_load(const GArray *files, const char **failed, GError **error)
{
    g_autoptr(AotCache) cache = aot_cache_new();
    g_autoptr(GHashTable) entries = aot_entries_new();
    g_array_sort(g_array_append_vals(cache->files, files->data, files->len), by_kind);
    for (guint i = 0; i < files->len; i++) {
        struct aot_file *file = &g_array_index(cache->files, struct aot_file, i);
        *failed = file->path;
        if (!read_file(cache, file, entries, error))
            return NULL;
    }
    aot_entries_finish(cache, entries);
    sum_up(cache);
    aot_index_references(cache);
    return g_steal_pointer(&cache);
}
