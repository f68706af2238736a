#include "base/cli.h"
#include "reports/shell/aot/commands.h"
#include "reports/shell/aot/selection.h"
#include "reports/shell/aot/wording.h"
#include "reports/shell/interrupt.h"
#include "reports/shell/render/table.h"

static bool passes(const struct request *request, const struct aot_cache *cache, int32_t number)
{
    const char *use = request_value(request, "use") ?: "both";
    uint8_t flags = aot_element(cache, number)->flags;
    return (g_str_equal(use, "both") ||
            aot_is_cached(cache, number) == (g_str_equal(use, "cached") ? AOT_YES : AOT_NO)) &&
           (flags & AOT_TRAINED || !request_flag(request, "trained")) &&
           (flags & AOT_RUN || !request_flag(request, "run"));
}

static gint by_name(gconstpointer first, gconstpointer second, gpointer cache)
{
    int32_t a = *(const int32_t *)first, b = *(const int32_t *)second;
    return strcmp(aot_element(cache, a)->type_name, aot_element(cache, b)->type_name)
               ?: strcmp(aot_name_text(cache, a), aot_name_text(cache, b));
}

static void print(const struct request *request, const struct aot_cache *cache, const GArray *found)
{
    g_autoptr(Json) out = json_new_array();
    g_autoptr(Table) table = TABLE(0, "type", ">size", "state", "name");
    for (guint i = 0; i < found->len && !interrupt_pending(); i++) {
        int32_t number = g_array_index(found, int32_t, i);
        const struct aot_element *element = aot_element(cache, number);
        if (request->json) {
            json_begin_object(out, NULL);
            aot_add_members(out, cache, number);
            json_end(out);
            json_spill(out);
            continue;
        }
        table_add(table, STYLE_KIND, "%s", element->type_name);
        table_take(table, STYLE_PLAIN,
                   element->size < 0 ? NULL : g_strdup_printf("%d", element->size));
        table_take(table, aot_is_cached(cache, number) == AOT_NO ? STYLE_PROBLEM : STYLE_PLAIN,
                   aot_state_text(cache, number));
        table_add(table, STYLE_NAME, "%s", aot_name_text(cache, number));
    }
    if (request->json)
        json_print(out);
    else if (!found->len)
        terminal_line("No element matches.");
}

static bool ls(struct request *request, GError **error)
{
    g_auto(AotSelection) selection = {0};
    int64_t most = INT64_MAX;
    if (!aot_selection_parse(request, &selection, error) ||
        !request_number(request, "limit", &most, error))
        return false;
    const struct aot_cache *cache = selection.cache;
    if ((request_flag(request, "run") || request_flag(request, "trained")) &&
        !aot_file_of(cache, AOT_MAP) &&
        (request_flag(request, "trained") || !aot_file_of(cache, AOT_PARENT_MAP)))
        return fail(error, "only the map tells what was run and trained; load it");
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (int32_t i = 0; i < (int32_t)cache->elements->len; i++)
        if (aot_selection_passes(&selection, i) && passes(request, cache, i))
            g_array_append_val(found, i);
    g_array_sort_with_data(found, by_name, (gpointer)cache);
    int64_t over = MAX(found->len - most, 0);
    print(request, cache, g_array_set_size(found, found->len - over));
    fflush(stdout);
    cli_say_count(over, "more element", "left out by the limit");
    return true;
}

const struct command aot_command_ls = {
    .name = "ls",
    .summary = "List the elements of the AOT cache, and the classes that are not in it",
    .examples = "ls --type Class --use notCached\nls --type Method --class org.nd4j --trained\n",
    .options =
        (const struct option[]){
            {"use", 0, "WHICH", "Only elements that are",
             .choices = (const char *const[]){"cached", "notCached", "both", NULL}},
            {.name = "trained", .help = "Only classes and methods that have training data"},
            {.name = "run",
             .help = "Only classes and methods whose calls were counted in training"},
            {.name = "limit", .letter = 'n', .value = "N", .help = "Show at most so many"},
            {0}},
    .more_options = aot_selection_options,
    .reads_cache = true,
    .run = ls,
};
