#include "aot/checks.h"

enum { MOST_PACKAGES = 10, PACKAGE_PARTS = 3 };

const char *const aot_warning_kind_names[AOT_WARNING_KINDS + 1] = {
    "mixed", "skipped", "reverted", "refused", "jdk", "uncached", "untrained", NULL};

static void add(GArray *warnings, struct aot_warning warning)
{
    g_array_append_val(warnings, warning);
}

/* A class that a log has from the cache must be in the map. */
static void check_against_map(const struct aot_cache *cache, enum aot_file_kind kind,
                              enum aot_flag flag, GArray *warnings)
{
    struct aot_warning warning = {AOT_WARNING_MIXED, .files = {AOT_MAP, kind}};
    for (guint i = 0; i < cache->elements->len; i++) {
        const struct aot_element *element = aot_element(cache, (int32_t)i);
        if (element->flags & flag && !aot_is_in(element, AOT_MAP) && !warning.count++)
            warning.detail = element->name;
    }
    if (warning.count && aot_file_of(cache, AOT_MAP))
        add(warnings, warning);
}

/* And each of the program's classes in the map must be in what training wrote. */
static void check_for_gaps(const struct aot_cache *cache, enum aot_file_kind kind, GArray *warnings)
{
    struct aot_warning warning = {AOT_WARNING_MIXED, .files = {kind, AOT_MAP}};
    for (guint i = 0; i < cache->elements->len; i++) {
        const struct aot_element *element = aot_element(cache, (int32_t)i);
        if (element->type != AOT_CLASS || !aot_is_in(element, AOT_MAP) ||
            aot_is_of_jdk(element->name) || aot_is_hidden(element->name))
            continue;
        if (!(kind == AOT_TRAINING_LOG ? element->flags & AOT_LINKED : aot_is_in(element, kind)) &&
            !warning.count++)
            warning.detail = element->name;
    }
    if (warning.count && aot_file_of(cache, kind))
        add(warnings, warning);
}

static void check_runs(const struct aot_cache *cache, bool is_refused, GArray *warnings)
{
    const char *const *jvms = cache->jvms;
    const int64_t *entries = cache->code_entries;
    check_against_map(cache, AOT_TRAINING_LOG, AOT_LINKED, warnings);
    check_for_gaps(cache, AOT_TRAINING_LOG, warnings);
    check_for_gaps(cache, AOT_PARENT_MAP, warnings);
    if (!is_refused)
        check_against_map(cache, AOT_PRODUCTION_LOG, AOT_SHARED, warnings);
    if (jvms[AOT_MAP] && jvms[AOT_PARENT_MAP] && jvms[AOT_MAP] != jvms[AOT_PARENT_MAP])
        add(warnings, (struct aot_warning){AOT_WARNING_MIXED, .files = {AOT_MAP, AOT_PARENT_MAP}});
    if (entries[AOT_TRAINING_LOG] && entries[AOT_PRODUCTION_LOG] &&
        entries[AOT_TRAINING_LOG] != entries[AOT_PRODUCTION_LOG])
        add(warnings, (struct aot_warning){AOT_WARNING_MIXED,
                                           .files = {AOT_TRAINING_LOG, AOT_PRODUCTION_LOG}});
}

/* Without a cache, the JDK's own archive still gives many of the JDK's classes. */
static bool was_refused(const struct aot_cache *cache)
{
    bool has_own_classes = false;
    for (guint i = 0; i < cache->elements->len; i++) {
        const struct aot_element *element = aot_element(cache, (int32_t)i);
        if (!aot_is_in(element, AOT_PRODUCTION_LOG) || aot_is_of_jdk(element->name))
            continue;
        if (element->flags & AOT_SHARED)
            return false;
        has_own_classes = true;
    }
    return has_own_classes;
}

static void list_jvms_own(const struct aot_cache *cache, GArray *warnings)
{
    for (guint i = 0; i < cache->elements->len; i++) {
        const char *reason = g_hash_table_lookup(cache->skipped, GUINT_TO_POINTER(i));
        if (reason)
            add(warnings,
                (struct aot_warning){AOT_WARNING_SKIPPED, aot_element(cache, (int32_t)i)->name,
                                     reason, .count = 1});
    }
    const struct aot_reverted *all = (const struct aot_reverted *)cache->reverted->data;
    for (guint i = 0; i < cache->reverted->len; i++) {
        if (i && all[i].owner == all[i - 1].owner)
            g_array_index(warnings, struct aot_warning, warnings->len - 1).count++;
        else
            add(warnings,
                (struct aot_warning){AOT_WARNING_REVERTED, aot_element(cache, all[i].owner)->name,
                                     all[i].target, .count = 1});
    }
}

/* JDK-8377932, whose fix is announced for 25.0.4. */
static void check_jdk(const struct aot_cache *cache, GArray *warnings)
{
    const char *jvm = cache->jvms[AOT_MAP] ?: cache->jvms[AOT_PARENT_MAP];
    if (jvm && g_regex_match_simple("VM \\(25(\\.0\\.[0-3])?[-+)]", jvm, G_REGEX_RAW, 0))
        add(warnings, (struct aot_warning){AOT_WARNING_JDK, .detail = jvm});
}

static const char *package_of(const char *class_name)
{
    const char *end = class_name;
    for (int part = 0; part < PACKAGE_PARTS && *end && strchr(end + 1, '.'); part++)
        end = strchr(end + 1, '.');
    g_autofree char *package = g_strndup(class_name, end - class_name);
    return g_intern_string(package);
}

static bool is_lacking(const struct aot_element *element, enum aot_warning_kind kind)
{
    return kind == AOT_WARNING_UNCACHED
               ? aot_is_in(element, AOT_PRODUCTION_LOG) && !(element->flags & AOT_SHARED)
               : element->type == AOT_METHOD && element->flags & AOT_RUN && !element->levels;
}

static gint most_first(gconstpointer first, gconstpointer second)
{
    const struct aot_warning *a = first, *b = second;
    return (a->count < b->count) - (a->count > b->count);
}

static void check_packages(const struct aot_cache *cache, enum aot_warning_kind kind,
                           GArray *warnings)
{
    g_autoptr(GArray) packages = g_array_new(FALSE, FALSE, sizeof(struct aot_warning));
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    for (int32_t i = 0; i < (int32_t)cache->elements->len; i++) {
        int32_t owner = is_lacking(aot_element(cache, i), kind) ? aot_class_of(cache, i) : AOT_NONE;
        if (owner == AOT_NONE || aot_is_of_jdk(aot_element(cache, owner)->name))
            continue;
        const char *package = package_of(aot_element(cache, owner)->name);
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, package));
        if (!number) {
            add(packages,
                (struct aot_warning){kind, package, aot_element(cache, i)->name, .count = 0});
            g_hash_table_insert(numbers, (gpointer)package,
                                GUINT_TO_POINTER(number = packages->len));
        }
        g_array_index(packages, struct aot_warning, number - 1).count++;
    }
    g_array_sort(packages, most_first);
    g_array_append_vals(warnings, packages->data, MIN(packages->len, MOST_PACKAGES));
}

GArray *aot_warnings(const struct aot_cache *cache)
{
    GArray *warnings = g_array_new(FALSE, FALSE, sizeof(struct aot_warning));
    bool is_refused = was_refused(cache);
    check_runs(cache, is_refused, warnings);
    list_jvms_own(cache, warnings);
    if (is_refused)
        add(warnings, (struct aot_warning){.kind = AOT_WARNING_REFUSED});
    check_jdk(cache, warnings);
    if (!is_refused)
        check_packages(cache, AOT_WARNING_UNCACHED, warnings);
    if (aot_file_of(cache, AOT_MAP))
        check_packages(cache, AOT_WARNING_UNTRAINED, warnings);
    return warnings;
}
