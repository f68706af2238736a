#include "base/text.h"
#include "reports/shell/aot/commands.h"
#include "reports/shell/aot/selection.h"
#include "reports/shell/aot/wording.h"
#include "reports/shell/interrupt.h"
#include "reports/shell/render/table.h"

#include <inttypes.h>

struct description {
    const struct aot_cache *cache;
    int32_t number;
    const struct aot_element *element;
    GPtrArray *paths;
    char *reason;       /* of a class */
    const char *source; /* likewise, if production did not take it from the cache */
    int64_t methods, methods_run, methods_trained;
};

static void description_clear(struct description *description)
{
    g_ptr_array_unref(description->paths);
    g_free(description->reason);
}

typedef struct description Description;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Description, description_clear)

static struct description gather(const struct aot_cache *cache, int32_t number)
{
    const struct aot_element *element = aot_element(cache, number);
    struct description own = {cache,
                              number,
                              element,
                              g_ptr_array_new(),
                              element->type == AOT_CLASS ? aot_reason_text(cache, number) : NULL,
                              .source =
                                  g_hash_table_lookup(cache->sources, GINT_TO_POINTER(number))};
    for (enum aot_file_kind kind = 0; kind < AOT_FILE_KINDS; kind++)
        if (aot_is_in(element, kind))
            g_ptr_array_add(own.paths, (gpointer)aot_file_of(cache, kind)->path);
    guint count;
    const struct aot_reference *all = aot_references(cache, number, false, &count);
    for (guint i = 0; i < count; i++) {
        const struct aot_element *method = aot_element(cache, all[i].to);
        bool is_own = method->type == AOT_METHOD && all[i].relation == AOT_OWNS;
        own.methods += is_own;
        own.methods_run += is_own && method->flags & AOT_RUN;
        own.methods_trained += is_own && method->flags & AOT_TRAINED;
    }
    return own;
}

static void add_references(struct json *out, const struct description *own, bool backward)
{
    guint count;
    const struct aot_reference *all = aot_references(own->cache, own->number, backward, &count);
    json_begin_array(out, backward ? "referred_by" : "refers_to");
    for (guint i = 0; i < count; i++) {
        json_begin_object(out, NULL);
        json_add_text(out, "relation", aot_relation_text(all[i].relation, backward));
        aot_add_members(out, own->cache, backward ? all[i].from : all[i].to);
        json_end(out);
    }
    json_end(out);
}

static void add_description(struct json *out, const struct description *own, bool is_verbose)
{
    json_begin_object(out, NULL);
    aot_add_members(out, own->cache, own->number);
    json_begin_array(out, "files");
    for (guint i = 0; i < own->paths->len; i++)
        json_add_text(out, NULL, own->paths->pdata[i]);
    json_end(out);
    if (own->reason) {
        json_add_text(out, "reason", own->reason);
        json_add_text(out, "source", own->source);
        json_add_integer(out, "methods", own->methods);
        json_add_integer(out, "methods_run", own->methods_run);
        json_add_integer(out, "methods_trained", own->methods_trained);
    }
    for (int backward = false; is_verbose && backward <= true; backward++)
        add_references(out, own, backward);
    json_end(out);
}

/* Frees the text. Without one, there is no row. */
static void add_row(struct table *table, const char *label, char *text)
{
    if (!text)
        return;
    table_add(table, STYLE_KIND, "%s", label);
    table_take(table, STYLE_PLAIN, text);
}

static char *levels_text(uint8_t levels)
{
    GString *text = g_string_new(NULL);
    for (int level = 0; level < AOT_LEVELS; level++)
        if (levels & 1 << level)
            g_string_append_printf(text, "%s%d", text->len ? ", " : "at level ", level);
    return g_string_free(text, !text->len);
}

static void print_facts(const struct description *own)
{
    const struct aot_element *element = own->element;
    g_autoptr(Table) table = TABLE(2, "", "");
    g_ptr_array_add(own->paths, NULL);
    add_row(table, "state", aot_state_text(own->cache, own->number));
    add_row(table, "why", g_strdup(own->reason));
    add_row(table, "source", g_strdup(own->source));
    add_row(table, "address",
            element->address ? g_strdup_printf("0x%016" PRIx64, element->address) : NULL);
    add_row(table, "size", element->size >= 0 ? text_count(element->size, "byte") : NULL);
    add_row(table, "methods",
            own->methods
                ? g_strdup_printf("%" PRId64 ", of which %" PRId64 " run and %" PRId64 " trained",
                                  own->methods, own->methods_run, own->methods_trained)
                : NULL);
    add_row(table, "compiled", levels_text(element->levels));
    add_row(table, "named in",
            own->paths->len > 1 ? g_strjoinv(", ", (char **)own->paths->pdata) : NULL);
}

static void print_references(const struct description *own, const struct aot_selection *selection,
                             bool backward)
{
    guint count;
    const struct aot_reference *all = aot_references(own->cache, own->number, backward, &count);
    if (count)
        terminal_heading(backward ? "What refers to it" : "What it refers to");
    g_autoptr(Table) table = TABLE(2, "", "", "", "");
    for (enum aot_relation relation = 0; relation < AOT_RELATIONS; relation++) {
        for (guint i = 0; i < count && !interrupt_pending(); i++) {
            int32_t other = backward ? all[i].from : all[i].to;
            if (all[i].relation != relation || !aot_selection_passes(selection, other))
                continue;
            table_add(table, STYLE_PLAIN, "%s", aot_relation_text(relation, backward));
            table_add(table, STYLE_KIND, "%s", aot_element(own->cache, other)->type_name);
            table_take(table, STYLE_PLAIN, aot_state_text(own->cache, other));
            table_add(table, STYLE_NAME, "%s", aot_name_text(own->cache, other));
        }
    }
}

static bool describe(struct request *request, GError **error)
{
    g_auto(AotSelection) selection = {0};
    if (!aot_selection_parse(request, &selection, error))
        return false;
    /* With -v, the packages choose among the references. */
    const struct aot_selection by_type = {selection.cache, .types = selection.types};
    g_autoptr(GArray) found = aot_selection_find(
        request, request_flag(request, "verbose") ? &by_type : &selection, error);
    if (!found)
        return false;
    g_clear_pointer(&selection.types, g_hash_table_unref);
    g_autoptr(Json) out = json_new_array();
    for (guint i = 0; i < found->len && !interrupt_pending(); i++) {
        g_auto(Description) own = gather(selection.cache, g_array_index(found, int32_t, i));
        if (request->json) {
            add_description(out, &own, request_flag(request, "verbose"));
            continue;
        }
        if (i)
            terminal_newline();
        terminal_print(STYLE_KIND, "%s ", own.element->type_name);
        terminal_print(STYLE_NAME, "%s", aot_name_text(own.cache, own.number));
        terminal_newline();
        print_facts(&own);
        for (int backward = false; request_flag(request, "verbose") && backward <= true; backward++)
            print_references(&own, &selection, backward);
    }
    if (request->json)
        json_print(out);
    return true;
}

const struct command aot_command_describe = {
    .name = "describe",
    .operands = "CLASS|METHOD|SYMBOL|ADDRESS",
    .summary = "Show an element of the AOT cache; and for a class, why it is cached or is not",
    .examples =
        "describe AdamUpdater\ndescribe -v Nd4j.gemm\ndescribe --type Symbol java/lang/Object\n",
    .options =
        (const struct option[]){{.name = "verbose",
                                 .letter = 'v',
                                 .help = "Also list what it refers to, and what refers to it"},
                                {.name = "name",
                                 .value = "NAME",
                                 .help = "The same as the operand",
                                 .topic = TOPIC_CLASS},
                                {0}},
    .more_options = aot_selection_options,
    .topic = TOPIC_CLASS,
    .most_operands = 1,
    .reads_cache = true,
    .run = describe,
};
