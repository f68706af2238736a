#include "aot/cache.h"

#include <string.h>

const char *const aot_type_names[AOT_TYPES] = {
    [AOT_OTHER] = "",
    [AOT_CLASS] = "Class",
    [AOT_METHOD] = "Method",
    [AOT_SYMBOL] = "Symbol",
    [AOT_OBJECT] = "Object",
    [AOT_CONSTANT_POOL] = "ConstantPool",
    [AOT_METHOD_COUNTERS] = "MethodCounters",
    [AOT_METHOD_DATA] = "MethodData",
    [AOT_CLASS_TRAINING] = "KlassTrainingData",
    [AOT_METHOD_TRAINING] = "MethodTrainingData",
    [AOT_COMPILATION] = "CompileTrainingData",
};

struct aot_cache *aot_cache_new(void)
{
    struct aot_cache cache = {
        .files = g_array_new(FALSE, FALSE, sizeof(struct aot_file)),
        .elements = g_array_new(FALSE, FALSE, sizeof(struct aot_element)),
        .references = g_array_new(FALSE, FALSE, sizeof(struct aot_reference)),
        .back_references = g_array_new(FALSE, FALSE, sizeof(struct aot_reference)),
        .classes = g_hash_table_new(g_str_hash, g_str_equal),
        .methods = g_hash_table_new(g_str_hash, g_str_equal),
        .sources = g_hash_table_new(NULL, NULL),
        .skipped = g_hash_table_new(NULL, NULL),
        .reverted = g_array_new(FALSE, FALSE, sizeof(struct aot_reverted)),
        .strings = g_string_chunk_new(1 << 16),
    };
    return g_memdup2(&cache, sizeof cache);
}

void aot_cache_free(struct aot_cache *cache)
{
    g_array_unref(cache->files);
    g_array_unref(cache->elements);
    g_array_unref(cache->references);
    g_array_unref(cache->back_references);
    g_hash_table_unref(cache->classes);
    g_hash_table_unref(cache->methods);
    g_hash_table_unref(cache->sources);
    g_hash_table_unref(cache->skipped);
    g_array_unref(cache->reverted);
    g_string_chunk_free(cache->strings);
    g_free(cache);
}

const struct aot_file *aot_file_of(const struct aot_cache *cache, enum aot_file_kind kind)
{
    for (guint i = 0; i < cache->files->len; i++)
        if (g_array_index(cache->files, struct aot_file, i).kind == kind)
            return &g_array_index(cache->files, struct aot_file, i);
    return NULL;
}

static GHashTable *names_of(const struct aot_cache *cache, enum aot_type type)
{
    return type == AOT_CLASS ? cache->classes : type == AOT_METHOD ? cache->methods : NULL;
}

int32_t aot_named(const struct aot_cache *cache, enum aot_type type, const char *name)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(names_of(cache, type), name)) - 1;
}

int32_t aot_class_of(const struct aot_cache *cache, int32_t number)
{
    while (number != AOT_NONE && aot_element(cache, number)->type != AOT_CLASS)
        number = aot_element(cache, number)->owner;
    return number;
}

enum aot_answer aot_is_cached(const struct aot_cache *cache, int32_t number)
{
    const struct aot_element *element = aot_element(cache, number);
    if (aot_file_of(cache, AOT_MAP))
        return aot_is_in(element, AOT_MAP) ? AOT_YES : AOT_NO;
    if (element->type == AOT_METHOD && element->owner != AOT_NONE)
        return aot_is_cached(cache, element->owner);
    if (element->flags & (AOT_SHARED | AOT_LINKED))
        return AOT_YES;
    return aot_is_in(element, AOT_PRODUCTION_LOG) ||
                   g_hash_table_contains(cache->skipped, GINT_TO_POINTER(number))
               ? AOT_NO
               : AOT_UNKNOWN;
}

bool aot_is_lambda(const char *class_name)
{
    return strstr(class_name, "$$Lambda");
}

bool aot_is_hidden(const char *class_name)
{
    return strstr(class_name, "/0x");
}

bool aot_is_of_jdk(const char *class_name)
{
    static const char *const packages[] = {"java.",        "javax.",         "jdk.",
                                           "sun.",         "com.sun.",       "org.w3c.dom.",
                                           "org.xml.sax.", "org.ietf.jgss.", "["};
    for (size_t i = 0; i < G_N_ELEMENTS(packages); i++)
        if (g_str_has_prefix(class_name, packages[i]))
            return true;
    return false;
}

int32_t aot_add_element(struct aot_cache *cache, enum aot_type type, const char *type_name,
                        const char *name)
{
    struct aot_element element = {name ? g_string_chunk_insert(cache->strings, name) : NULL,
                                  type_name, .size = AOT_NONE, .owner = AOT_NONE, .type = type};
    g_array_append_val(cache->elements, element);
    if (name && names_of(cache, type))
        g_hash_table_insert(names_of(cache, type), (gpointer)element.name,
                            GUINT_TO_POINTER(cache->elements->len));
    return (int32_t)cache->elements->len - 1;
}

/* A hidden class's name ends in "/0x…", which the JVM also writes as "+0x…". */
void aot_spell_class(char *name)
{
    for (char *at = name; *at; at++)
        if (*at == '/' || *at == '+')
            *at = at[1] == '0' && at[2] == 'x' ? '/' : *at == '/' ? '.' : '+';
}

int32_t aot_add_class(struct aot_cache *cache, char *name)
{
    aot_spell_class(name);
    int32_t known = aot_named(cache, AOT_CLASS, name);
    return known != AOT_NONE ? known
                             : aot_add_element(cache, AOT_CLASS,
                                               g_intern_string(aot_type_names[AOT_CLASS]), name);
}

void aot_add_reference(struct aot_cache *cache, int32_t from, int32_t to,
                       enum aot_relation relation)
{
    if (from != AOT_NONE && to != AOT_NONE && from != to)
        g_array_append_vals(cache->references, &(struct aot_reference){from, to, relation}, 1);
}

static int32_t key_of(const struct aot_reference *reference, bool backward)
{
    return backward ? reference->to : reference->from;
}

/* A counting sort, which keeps the order of equals. */
static void sort_into(GArray *sorted, const GArray *references, guint elements, bool backward)
{
    const struct aot_reference *all = (const struct aot_reference *)references->data;
    g_autofree guint *starts = g_new0(guint, elements + 1);
    for (guint i = 0; i < references->len; i++)
        starts[key_of(&all[i], backward) + 1]++;
    for (guint i = 1; i < elements; i++)
        starts[i] += starts[i - 1];
    g_array_set_size(sorted, references->len);
    for (guint i = 0; i < references->len; i++)
        g_array_index(sorted, struct aot_reference, starts[key_of(&all[i], backward)]++) = all[i];
}

/* Of several between two elements, the most telling stays. */
void aot_index_references(struct aot_cache *cache)
{
    sort_into(cache->back_references, cache->references, cache->elements->len, true);
    sort_into(cache->references, cache->back_references, cache->elements->len, false);
    struct aot_reference *all = (struct aot_reference *)cache->references->data;
    guint kept = 0;
    for (guint i = 0; i < cache->references->len; i++) {
        if (kept && all[kept - 1].from == all[i].from && all[kept - 1].to == all[i].to)
            all[kept - 1].relation = MIN(all[kept - 1].relation, all[i].relation);
        else
            all[kept++] = all[i];
    }
    g_array_set_size(cache->references, kept);
    sort_into(cache->back_references, cache->references, cache->elements->len, true);
}

const struct aot_reference *aot_references(const struct aot_cache *cache, int32_t number,
                                           bool backward, guint *count)
{
    const GArray *list = backward ? cache->back_references : cache->references;
    const struct aot_reference *all = (const struct aot_reference *)list->data;
    guint first = 0;
    for (guint end = list->len; first < end;) {
        guint middle = first + (end - first) / 2;
        if (key_of(&all[middle], backward) < number)
            first = middle + 1;
        else
            end = middle;
    }
    for (*count = 0;
         first + *count < list->len && key_of(&all[first + *count], backward) == number;)
        ++*count;
    return *count ? all + first : NULL;
}
