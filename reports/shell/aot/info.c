#include "base/text.h"
#include "reports/shell/aot/commands.h"
#include "reports/shell/aot/wording.h"
#include "reports/shell/render/table.h"

enum { CLASSES, LAMBDAS, LOADED_KINDS };

struct counts {
    int64_t loaded[LOADED_KINDS], cached[LOADED_KINDS];
    int64_t methods_run, methods_trained, heap_roots, levels[AOT_LEVELS], unowned;
    GTree *types; /* of those in the map: counts, by name */
};

static struct counts count(const struct aot_cache *cache)
{
    struct counts counts = {.types = g_tree_new_full(text_compare, NULL, NULL, g_free)};
    for (guint i = 0; i < cache->elements->len; i++) {
        const struct aot_element *element = aot_element(cache, (int32_t)i);
        for (int kind = 0; aot_is_in(element, AOT_PRODUCTION_LOG) && kind < LOADED_KINDS; kind++) {
            bool is_of_kind = kind == CLASSES || aot_is_lambda(element->name);
            counts.loaded[kind] += is_of_kind;
            counts.cached[kind] += is_of_kind && element->flags & AOT_SHARED;
        }
        counts.methods_run += element->type == AOT_METHOD && element->flags & AOT_RUN;
        counts.methods_trained += element->type == AOT_METHOD && element->flags & AOT_TRAINED;
        counts.heap_roots += (element->flags & AOT_HEAP_ROOT) != 0;
        counts.unowned +=
            element->type >= AOT_METHOD_COUNTERS && aot_class_of(cache, (int32_t)i) == AOT_NONE;
        if (element->type == AOT_COMPILATION && element->levels)
            counts.levels[__builtin_ctz(element->levels)]++;
        if (!aot_is_in(element, AOT_MAP))
            continue;
        int64_t *of_type = g_tree_lookup(counts.types, element->type_name);
        if (!of_type)
            g_tree_insert(counts.types, (gpointer)element->type_name, of_type = g_new0(int64_t, 1));
        ++*of_type;
    }
    return counts;
}

static int64_t count_of(const struct counts *counts, enum aot_type type)
{
    const int64_t *found = g_tree_lookup(counts->types, aot_type_names[type]);
    return found ? *found : 0;
}

static gboolean add_type(gpointer name, gpointer number, gpointer out)
{
    json_begin_object(out, NULL);
    json_add_text(out, "type", name);
    json_add_integer(out, "count", *(int64_t *)number);
    json_end(out);
    return FALSE;
}

static void add_loaded(struct json *out, const char *name, const struct counts *counts, int kind)
{
    json_begin_object(out, name);
    json_add_integer(out, "loaded", counts->loaded[kind]);
    json_add_integer(out, "cached", counts->cached[kind]);
    json_add_integer(out, "not_cached", counts->loaded[kind] - counts->cached[kind]);
    json_end(out);
}

static void add_contents(struct json *out, const struct counts *counts)
{
    json_begin_object(out, "cache");
    json_add_integer(out, "classes", count_of(counts, AOT_CLASS));
    json_add_integer(out, "methods", count_of(counts, AOT_METHOD));
    json_add_integer(out, "symbols", count_of(counts, AOT_SYMBOL));
    json_add_integer(out, "objects", count_of(counts, AOT_OBJECT));
    json_add_integer(out, "heap_roots", counts->heap_roots);
    json_add_integer(out, "methods_run", counts->methods_run);
    json_add_integer(out, "methods_trained", counts->methods_trained);
    json_add_integer(out, "unowned", counts->unowned);
    json_begin_array(out, "types");
    g_tree_foreach(counts->types, add_type, out);
    json_end(out);
    json_begin_array(out, "compilations");
    for (int level = 0; level < AOT_LEVELS; level++)
        json_add_integer(out, NULL, counts->levels[level]);
    json_end(out);
    json_end(out);
}

static void print_as_json(const struct aot_cache *cache, const struct counts *counts)
{
    g_autoptr(Json) out = json_new_object();
    json_begin_array(out, "files");
    for (guint i = 0; i < cache->files->len; i++) {
        const struct aot_file *file = &g_array_index(cache->files, struct aot_file, i);
        json_begin_object(out, NULL);
        json_add_text(out, "path", file->path);
        json_add_text(out, "kind", aot_file_kind_text(file->kind));
        json_end(out);
    }
    json_end(out);
    json_add_text(out, "jvm", cache->jvms[AOT_MAP] ?: cache->jvms[AOT_PARENT_MAP]);
    if (aot_file_of(cache, AOT_PRODUCTION_LOG)) {
        json_begin_object(out, "production");
        add_loaded(out, "classes", counts, CLASSES);
        add_loaded(out, "lambdas", counts, LAMBDAS);
        json_end(out);
    } else {
        json_add_null(out, "production");
    }
    if (aot_file_of(cache, AOT_MAP))
        add_contents(out, counts);
    else
        json_add_null(out, "cache");
    json_add_integer(out, "skipped", g_hash_table_size(cache->skipped));
    json_add_integer(out, "reverted", cache->reverted->len);
    json_print(out);
}

static void print_files(const struct aot_cache *cache)
{
    g_autoptr(Table) table = TABLE(0, "", "");
    for (guint i = 0; i < cache->files->len; i++) {
        const struct aot_file *file = &g_array_index(cache->files, struct aot_file, i);
        table_add(table, STYLE_KIND, "%s", aot_file_kind_text(file->kind));
        table_add(table, STYLE_NAME, "%s", file->path);
    }
    if (cache->jvms[AOT_MAP]) {
        table_add(table, STYLE_KIND, "JVM");
        table_add(table, STYLE_PLAIN, "%s", cache->jvms[AOT_MAP]);
    }
}

static void print_production(const struct counts *counts)
{
    g_autoptr(Table) table = TABLE(2, "", ">loaded", ">cached", ">not cached", "");
    for (int kind = 0; kind < LOADED_KINDS; kind++) {
        int64_t loaded = counts->loaded[kind], cached = counts->cached[kind];
        table_add(table, STYLE_KIND, "%s", kind == CLASSES ? "classes" : "lambdas among them");
        table_add_count(table, loaded);
        table_add_count(table, cached);
        table_add_count(table, loaded - cached);
        table_take(table, STYLE_PLAIN,
                   loaded
                       ? g_strdup_printf("%.1f%% cached", 100.0 * (double)cached / (double)loaded)
                       : NULL);
    }
}

static void add_row(struct table *table, int64_t number, const char *what)
{
    table_add_count(table, number);
    table_add(table, STYLE_KIND, "%s", what);
}

static gboolean add_other_row(gpointer name, gpointer number, gpointer table)
{
    for (enum aot_type type = AOT_CLASS; type < AOT_TYPES; type++)
        if (type != AOT_CONSTANT_POOL && g_str_equal(name, aot_type_names[type]))
            return FALSE;
    add_row(table, *(int64_t *)number, name);
    return FALSE;
}

static void print_contents(const struct counts *counts)
{
    g_autoptr(Table) table = TABLE(2, ">", "");
    for (enum aot_type type = AOT_CLASS; type <= AOT_OBJECT; type++)
        add_row(table, count_of(counts, type), aot_type_names[type]);
    add_row(table, counts->heap_roots, "  of them heap roots");
    g_tree_foreach(counts->types, add_other_row, table);
}

static void print_training(const struct counts *counts)
{
    g_autoptr(Table) table = TABLE(2, ">", "");
    add_row(table, counts->methods_run, "methods run");
    add_row(table, counts->methods_trained, "methods trained");
    for (enum aot_type type = AOT_METHOD_COUNTERS; type < AOT_TYPES; type++)
        add_row(table, count_of(counts, type), aot_type_names[type]);
    for (int level = 0; level < AOT_LEVELS; level++) {
        g_autofree char *what = g_strdup_printf("  of them at level %d", level);
        if (counts->levels[level])
            add_row(table, counts->levels[level], what);
    }
    if (counts->unowned)
        add_row(table, counts->unowned, "of all those, with no owner that the map shows");
}

static void print_as_text(const struct aot_cache *cache, const struct counts *counts)
{
    print_files(cache);
    terminal_heading("Production");
    if (aot_file_of(cache, AOT_PRODUCTION_LOG))
        print_production(counts);
    else
        terminal_line("  Load the production log to see which classes came from the cache.");
    terminal_heading("In the cache");
    if (aot_file_of(cache, AOT_MAP)) {
        print_contents(counts);
        terminal_heading("Training data");
        print_training(counts);
    } else {
        terminal_line("  Load the map to see what the cache holds.");
    }
    terminal_heading("Left out");
    g_autoptr(Table) table = TABLE(2, ">", "");
    add_row(table, g_hash_table_size(cache->skipped), "classes that these files show as skipped");
    add_row(table, cache->reverted->len, "entries of constant pools that they show as reverted");
}

static bool info(struct request *request, G_GNUC_UNUSED GError **error)
{
    struct counts counts = count(request->log->aot->cache);
    (request->json ? print_as_json : print_as_text)(request->log->aot->cache, &counts);
    g_tree_unref(counts.types);
    return true;
}

void aot_print_status(const struct open_cache *open)
{
    guint warnings = open->warnings->len - g_hash_table_size(open->dismissed);
    g_autofree char *elements = text_count(open->cache->elements->len, "element");
    g_autofree char *classes = text_count(g_hash_table_size(open->cache->classes), NULL);
    g_autofree char *text = text_count(warnings, "warning");
    terminal_print(STYLE_PLAIN, "%s, %s of them classes, ", elements, classes);
    terminal_print(warnings ? STYLE_PROBLEM : STYLE_GOOD, "%s", text);
}

const struct command aot_command_info = {
    .name = "info",
    .summary = "Sum up the AOT cache: what production took from it, its content, and its training",
    .examples = "info\n",
    .reads_cache = true,
    .run = info,
};
