#include "reports/shell/aot/wording.h"

#include "aot/reasons.h"
#include "base/text.h"

#include <inttypes.h>

/* The class files of Java 1.1 have 45. */
enum { VERSION_OF_JAVA_0 = 44 };

const char *aot_name_text(const struct aot_cache *cache, int32_t number)
{
    while (number != AOT_NONE && !aot_element(cache, number)->name)
        number = aot_element(cache, number)->owner;
    return number == AOT_NONE ? "" : aot_element(cache, number)->name;
}

char *aot_state_text(const struct aot_cache *cache, int32_t number)
{
    static const char *const answers[] = {
        [AOT_NO] = "not cached", [AOT_YES] = "cached", [AOT_UNKNOWN] = "in training"};
    const struct aot_element *element = aot_element(cache, number);
    return g_strconcat(answers[aot_is_cached(cache, number)],
                       aot_is_in(element, AOT_PRODUCTION_LOG) ? ", loaded" : "",
                       element->flags & AOT_HEAP_ROOT ? ", heap root" : "",
                       element->flags & AOT_RUN ? ", run" : "",
                       element->flags & AOT_TRAINED ? ", trained" : "", NULL);
}

const char *aot_file_kind_text(enum aot_file_kind kind)
{
    static const char *const names[AOT_FILE_KINDS] = {[AOT_MAP] = "map",
                                                      [AOT_PARENT_MAP] = "first map",
                                                      [AOT_PARENT_LOG] = "first training log",
                                                      [AOT_TRAINING_LOG] = "training log",
                                                      [AOT_PRODUCTION_LOG] = "production log"};
    return names[kind];
}

const char *aot_relation_text(enum aot_relation relation, bool backward)
{
    static const char *const texts[AOT_RELATIONS][2] = {
        [AOT_EXTENDS] = {"extends", "extended by"},
        [AOT_LINKS] = {"links to", "linked from"},
        [AOT_MENTIONS] = {"mentions", "mentioned by"},
        [AOT_OWNS] = {"has", "belongs to"},
        [AOT_USES] = {"uses", "used by"},
        [AOT_HOLDS] = {"holds", "held by"},
        [AOT_INSTANCE_OF] = {"is a", "has the instance"},
    };
    return texts[relation][backward];
}

static char *counted(int64_t count, const char *one, const char *several)
{
    g_autofree char *number = text_count(count, NULL);
    return g_strconcat(number, " ", count == 1 ? one : several, NULL);
}

static char *mixed_text(const struct aot_cache *cache, const struct aot_warning *warning)
{
    g_autofree char *count = counted(warning->count, "cached class", "cached classes");
    if (warning->files[1] == AOT_MAP)
        return g_strdup_printf(
            "%s is cut short, or comes from another run than %s: it lacks %s, such as %s",
            aot_file_of(cache, warning->files[0])->path, aot_file_of(cache, AOT_MAP)->path, count,
            warning->detail);
    g_autofree char *evidence =
        warning->count
            ? g_strdup_printf("the map lacks %s of the log's, such as %s", count, warning->detail)
        : warning->files[0] == AOT_MAP ? g_strdup("they name different JVMs")
                                       : g_strdup("they count different numbers of code entries");
    return g_strdup_printf("%s and %s come from different runs: %s",
                           aot_file_of(cache, warning->files[0])->path,
                           aot_file_of(cache, warning->files[1])->path, evidence);
}

char *aot_warning_text(const struct aot_cache *cache, const struct aot_warning *warning)
{
    const char *package =
        warning->subject && *warning->subject ? warning->subject : "the unnamed package";
    g_autofree char *count =
        warning->kind == AOT_WARNING_REVERTED   ? counted(warning->count, "entry", "entries")
        : warning->kind == AOT_WARNING_UNCACHED ? counted(warning->count, "class", "classes")
                                                : text_count(warning->count, "method");
    switch (warning->kind) {
    case AOT_WARNING_MIXED:
        return mixed_text(cache, warning);
    case AOT_WARNING_SKIPPED:
        return g_strdup_printf("%s: %s", warning->subject, warning->detail);
    case AOT_WARNING_REVERTED:
        return g_strdup_printf("%s: %s that production must resolve again, as to %s",
                               warning->subject, count, warning->detail);
    case AOT_WARNING_REFUSED:
        return g_strdup("production took none of the program's classes from a cache, so the JVM "
                        "had none or refused it; run it with -XX:AOTMode=on to see why");
    case AOT_WARNING_JDK:
        return g_strdup("JDK 25 before 25.0.4 does not notice a changed jar, and runs the old code "
                        "from the cache (JDK-8377932); make the cache again after every build");
    case AOT_WARNING_UNCACHED:
        return g_strdup_printf("%s: production loaded %s from outside the cache, such as %s",
                               package, count, warning->detail);
    default:
        return g_strdup_printf("%s: %s ran in training, but too little to be compiled", package,
                               count);
    }
}

static char *why_in(const struct aot_cache *cache, int32_t class_number)
{
    const struct aot_element *element = aot_element(cache, class_number);
    if (aot_file_of(cache, AOT_PARENT_MAP) && !aot_is_in(element, AOT_PARENT_MAP) &&
        !aot_is_hidden(element->name))
        return g_strdup("the JVM that assembled the cache added it");
    g_autoptr(GArray) chain = aot_chain_to(cache, class_number);
    GString *text = g_string_new("training loaded it");
    if (chain->len == 1)
        g_string_append(text, ", as the main class");
    for (guint i = 0; chain->len > 1 && i < chain->len; i++)
        g_string_append_printf(text, "%s%s", i ? " > " : ": ",
                               aot_element(cache, g_array_index(chain, int32_t, i))->name);
    if (!chain->len && aot_file_of(cache, AOT_TRAINING_LOG) && aot_file_of(cache, AOT_MAP))
        g_string_append(text,
                        ", by no link from the main class: at start-up, say, or by reflection");
    if (aot_is_in(element, AOT_PRODUCTION_LOG) && !(element->flags & AOT_SHARED))
        g_string_append(text, "; but production did not take it from the cache");
    return g_string_free(text, FALSE);
}

static char *why_skipped(const struct aot_cache *cache, const GArray *skips)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < skips->len; i++) {
        const struct aot_skip *skip = &g_array_index(skips, struct aot_skip, i);
        g_string_append_printf(text, "%s%s (%s)", i ? ", and its supertype " : "the JVM skipped ",
                               i ? aot_element(cache, skip->class_number)->name : "it",
                               skip->reason);
        if (skip->old_version)
            g_string_append_printf(
                text, ", which is a class file of Java %s%d; only those from Java 6 on are cached",
                skip->old_version - VERSION_OF_JAVA_0 < 5 ? "1." : "",
                skip->old_version - VERSION_OF_JAVA_0);
    }
    return g_string_free(text, FALSE);
}

char *aot_reason_text(const struct aot_cache *cache, int32_t class_number)
{
    const struct aot_element *element = aot_element(cache, class_number);
    if (aot_is_cached(cache, class_number) == AOT_YES)
        return why_in(cache, class_number);
    g_autoptr(GArray) skips = aot_skips_of(cache, class_number);
    if (skips->len)
        return why_skipped(cache, skips);
    bool knows_skips = aot_file_of(cache, AOT_PARENT_MAP),
         was_in_training = element->files & ~(1 << AOT_PRODUCTION_LOG);
    if (was_in_training && knows_skips && aot_file_of(cache, AOT_MAP))
        return g_strdup("training loaded it, but the JVM left it out and gave no reason");
    if (was_in_training)
        return g_strdup("training loaded it; the map and its .0 file would tell more");
    if (aot_is_hidden(element->name))
        return g_strdup("the JVM made it as production ran");
    return g_strdup(
        knows_skips
            ? "training never loaded it"
            : "training never loaded it, or the JVM skipped it: the map's .0 file would tell");
}

void aot_add_members(struct json *out, const struct aot_cache *cache, int32_t number)
{
    const struct aot_element *element = aot_element(cache, number);
    g_autofree char *address =
        element->address ? g_strdup_printf("0x%016" PRIx64, element->address) : NULL;
    json_add_text(out, "type", element->type_name);
    json_add_text(out, "name", aot_name_text(cache, number));
    json_add_text(out, "address", address);
    json_add_count(out, "size", element->size);
    if (aot_is_cached(cache, number) == AOT_UNKNOWN)
        json_add_null(out, "cached");
    else
        json_add_flag(out, "cached", aot_is_cached(cache, number) == AOT_YES);
    json_add_flag(out, "loaded", aot_is_in(element, AOT_PRODUCTION_LOG));
    json_add_flag(out, "heap_root", element->flags & AOT_HEAP_ROOT);
    json_add_flag(out, "run", element->flags & AOT_RUN);
    json_add_flag(out, "trained", element->flags & AOT_TRAINED);
    json_begin_array(out, "levels");
    for (int level = 0; level < AOT_LEVELS; level++)
        if (element->levels & 1 << level)
            json_add_integer(out, NULL, level);
    json_end(out);
}
