#include "reports/shell/aot/selection.h"

#include "reports/shell/aot/wording.h"
#include "reports/shell/spelling.h"

const struct option aot_selection_options[] = {
    {"type", 't', "TYPE,...",
     "Only elements of these types, such as Class, Method, Symbol, Object or all",
     .topic = TOPIC_DTYPE},
    {.name = "class",
     .value = "NAME,...",
     .help = "Only these classes or packages; globs work",
     .topic = TOPIC_CLASS},
    {.name = "exclude",
     .value = "NAME,...",
     .help = "Leave these classes or packages out",
     .topic = TOPIC_CLASS},
    {0},
};

/* Every value that an option was given, split at commas; or NULL. */
static GStrv list_of(const struct request *request, const char *option)
{
    char *const *values = request_values(request, option);
    g_autofree char *joined = values ? g_strjoinv(",", (char **)values) : NULL;
    return joined ? g_strsplit(joined, ",", -1) : NULL;
}

static bool add_type(struct aot_selection *selection, const char *word, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (enum aot_type type = AOT_CLASS; type < AOT_TYPES; type++)
        g_ptr_array_add(names, (gpointer)g_intern_string(aot_type_names[type]));
    for (guint i = 0; i < selection->cache->elements->len; i++)
        if (!g_ptr_array_find(names, aot_element(selection->cache, (int32_t)i)->type_name, NULL))
            g_ptr_array_add(names, (gpointer)aot_element(selection->cache, (int32_t)i)->type_name);
    bool is_known = false;
    for (guint i = 0; i < names->len; i++) {
        if (g_str_equal(word, "all") || g_ascii_strcasecmp(word, names->pdata[i]) == 0) {
            g_hash_table_add(selection->types, names->pdata[i]);
            is_known = true;
        }
    }
    g_autofree char *advice = spelling_advice(word, names, "info lists them");
    return is_known || fail(error, "no element has the type '%s'; %s", word, advice);
}

bool aot_selection_parse(const struct request *request, struct aot_selection *selection,
                         GError **error)
{
    g_auto(GStrv) types = list_of(request, "type");
    *selection = (struct aot_selection){request->log->aot->cache,
                                        types ? g_hash_table_new(NULL, NULL) : NULL,
                                        list_of(request, "class"), list_of(request, "exclude")};
    for (char **type = types; type && *type; type++)
        if (!add_type(selection, *type, error))
            return false;
    return true;
}

void aot_selection_clear(struct aot_selection *selection)
{
    g_clear_pointer(&selection->types, g_hash_table_unref);
    g_strfreev(selection->packages);
    g_strfreev(selection->excluded);
}

static bool is_within(char **patterns, const char *name)
{
    const char *dot = strrchr(name, '.');
    for (; patterns && *patterns; patterns++) {
        size_t length = strlen(*patterns) - g_str_has_suffix(*patterns, ".");
        if (strpbrk(*patterns, "*?")
                ? g_pattern_match_simple(*patterns, name)
                : (strncmp(name, *patterns, length) == 0 && strchr(".$", name[length])) ||
                      (dot && g_str_equal(dot + 1, *patterns)))
            return true;
    }
    return false;
}

bool aot_selection_passes_name(const struct aot_selection *selection, const char *class_name)
{
    return (!selection->packages || is_within(selection->packages, class_name)) &&
           !is_within(selection->excluded, class_name);
}

bool aot_selection_passes(const struct aot_selection *selection, int32_t number)
{
    const struct aot_cache *cache = selection->cache;
    if (selection->types &&
        !g_hash_table_contains(selection->types, aot_element(cache, number)->type_name))
        return false;
    if (!selection->packages && !selection->excluded)
        return true;
    /* A symbol may be a class's name, and an object's name starts with that of its class. */
    int32_t owner = aot_class_of(cache, number);
    const char *text = aot_name_text(cache, owner == AOT_NONE ? number : owner);
    text += text[0] == '[' ? MIN(strspn(text, "[") + 1, strlen(text)) : 0;
    g_autofree char *name = g_strndup(text, strcspn(text, " ;"));
    aot_spell_class(name);
    return aot_selection_passes_name(selection, name);
}

static bool ends_in_name(const char *start, const char *end, const char *name)
{
    size_t length = strlen(name);
    return (size_t)(end - start) >= length && memcmp(end - length, name, length) == 0 &&
           (end - length == start || strchr(". ", *(end - length - 1)));
}

/* In any case, and with dots for the "$" of a nested class. */
static bool ends_in_like(const char *name, const char *word)
{
    size_t length = strlen(word), skipped = strlen(name) - MIN(length, strlen(name));
    for (size_t i = 0; i < length; i++)
        if (g_ascii_tolower(name[skipped + i]) != g_ascii_tolower(word[i]) &&
            !(name[skipped + i] == '$' && word[i] == '.'))
            return false;
    return !skipped || strchr(".$", name[skipped - 1]);
}

enum closeness { NO_MATCH, BY_LIKENESS, BY_TEXT, BY_METHOD_NAME, BY_CLASS_NAME };

static enum closeness match(const struct aot_element *element, const char *word, const char *dotted,
                            uint64_t address)
{
    const char *name = element->name;
    if (name && element->type == AOT_CLASS && ends_in_name(name, name + strlen(name), dotted))
        return BY_CLASS_NAME;
    if (name && element->type == AOT_METHOD && strchr(dotted, '.') &&
        ends_in_name(name, name + (strchr(word, '(') ? strlen(name) : strcspn(name, "(")), dotted))
        return BY_METHOD_NAME;
    if (name && element->type == AOT_CLASS && ends_in_like(name, dotted))
        return BY_LIKENESS;
    return (address && element->address == address) || g_strcmp0(name, word) == 0 ? BY_TEXT
                                                                                  : NO_MATCH;
}

GArray *aot_selection_find(const struct request *request, const struct aot_selection *selection,
                           GError **error)
{
    const struct aot_cache *cache = selection->cache;
    const char *word = request->operands[0] ?: request_value(request, "name");
    if (!word) {
        error_set(error, "%s takes a class, a method, a symbol or an address; ls lists them",
                  request->command->name);
        return NULL;
    }
    g_autofree char *dotted = g_strdup(word);
    aot_spell_class(dotted);
    uint64_t address = g_str_has_prefix(word, "0x") ? g_ascii_strtoull(word, NULL, 16) : 0;
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(int32_t));
    enum closeness best = BY_LIKENESS;
    for (int32_t i = 0; i < (int32_t)cache->elements->len; i++) {
        enum closeness own = match(aot_element(cache, i), word, dotted, address);
        if (own < best || !aot_selection_passes(selection, i))
            continue;
        g_array_append_vals(g_array_set_size(found, own > best ? 0 : found->len), &i, 1);
        best = own;
    }
    if (!found->len)
        error_set(
            error, "these files have no '%s'%s", word,
            aot_file_of(cache, AOT_PARENT_MAP) && !selection->types && !selection->packages &&
                    !selection->excluded &&
                    g_ascii_isupper(*(strrchr(dotted, '.') ? strrchr(dotted, '.') + 1 : dotted))
                ? "; if that is a class, training never loaded it"
                : "");
    return found->len ? g_steal_pointer(&found) : NULL;
}
