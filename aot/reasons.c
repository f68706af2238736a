#include "aot/reasons.h"

#include "aot/class_file.h"

/* Only the old verifier can check earlier class files, and the JVM does not cache what that has. */
enum { JAVA_6 = 50, LONGEST_CHAIN_OF_SKIPS = 32 };

/* A library's class may have a main() too, but something else has then loaded it. */
static bool is_main_class(const struct aot_cache *cache, int32_t number)
{
    const char *name = aot_element(cache, number)->name;
    g_autofree char *main_method = g_strdup_printf("void %s.main(java.lang.String[])", name);
    if (aot_named(cache, AOT_METHOD, main_method) == AOT_NONE)
        return false;
    guint count;
    const struct aot_reference *all = aot_references(cache, number, true, &count);
    for (guint i = 0; i < count; i++)
        if (all[i].relation <= AOT_LINKS &&
            !g_str_has_prefix(aot_element(cache, all[i].from)->name, name))
            return false;
    return true;
}

GArray *aot_chain_to(const struct aot_cache *cache, int32_t class_number)
{
    GArray *chain = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_autoptr(GHashTable) nexts = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(nexts, GINT_TO_POINTER(class_number), GINT_TO_POINTER(AOT_NONE));
    g_array_append_val(queue, class_number);
    for (guint head = 0; head < queue->len; head++) {
        int32_t at = g_array_index(queue, int32_t, head);
        if (is_main_class(cache, at)) {
            for (; at != AOT_NONE;
                 at = GPOINTER_TO_INT(g_hash_table_lookup(nexts, GINT_TO_POINTER(at))))
                g_array_append_val(chain, at);
            break;
        }
        guint count;
        const struct aot_reference *all = aot_references(cache, at, true, &count);
        for (guint i = 0; i < count; i++) {
            if (all[i].relation > AOT_LINKS ||
                g_hash_table_contains(nexts, GINT_TO_POINTER(all[i].from)))
                continue;
            g_hash_table_insert(nexts, GINT_TO_POINTER(all[i].from), GINT_TO_POINTER(at));
            g_array_append_vals(queue, &all[i].from, 1);
        }
    }
    return chain;
}

static const char *reason_of(const struct aot_cache *cache, int32_t number)
{
    return g_hash_table_lookup(cache->skipped, GINT_TO_POINTER(number));
}

static int32_t first_skipped(const struct aot_cache *cache, char **names)
{
    for (; names && *names; names++) {
        aot_spell_class(*names);
        int32_t number = aot_named(cache, AOT_CLASS, *names);
        if (number != AOT_NONE && reason_of(cache, number))
            return number;
    }
    return AOT_NONE;
}

/* Some reasons name the supertype, as "super class a/B is excluded" does. */
GArray *aot_skips_of(const struct aot_cache *cache, int32_t class_number)
{
    GArray *skips = g_array_new(FALSE, FALSE, sizeof(struct aot_skip));
    for (int32_t at = class_number;
         at != AOT_NONE && reason_of(cache, at) && skips->len < LONGEST_CHAIN_OF_SKIPS;) {
        g_auto(ClassFile) file = class_file_read(
            g_hash_table_lookup(cache->sources, GINT_TO_POINTER(at)), aot_element(cache, at)->name);
        struct aot_skip skip = {at, reason_of(cache, at), file.version < JAVA_6 ? file.version : 0};
        g_array_append_val(skips, skip);
        g_auto(GStrv) words = g_strsplit(skip.reason, " ", -1);
        int32_t named = first_skipped(cache, words);
        at = named != AOT_NONE && named != at ? named
             : skip.old_version               ? AOT_NONE
                                              : first_skipped(cache, file.supertypes);
    }
    return skips;
}
