/* The training log, with the entries of constant pools; and the production log, with classes. */
#include "aot/parsers.h"

#include <stdlib.h>

#define SHARED_SOURCE "shared objects file"

/* AOT_NONE for a hidden class of the parent's, of which the child makes its own. */
static int32_t note_class(struct aot_cache *cache, char *name, enum aot_file_kind kind)
{
    aot_spell_class(name);
    if (!*name || ((kind == AOT_PARENT_LOG || kind == AOT_PARENT_MAP) && aot_is_hidden(name)))
        return AOT_NONE;
    int32_t number = aot_add_class(cache, name);
    aot_element(cache, number)->files |= 1 << kind;
    return number;
}

void aot_parse_warning(struct aot_cache *cache, char *line, enum aot_file_kind kind)
{
    char *name = aot_after(line, "Skipping "), *colon = name ? strstr(name, ": ") : NULL;
    if (!colon || memchr(name, ' ', colon - name))
        return;
    *colon = '\0';
    aot_spell_class(name);
    int32_t number = aot_add_class(cache, name);
    /* To be named in the map is not to be in it. */
    aot_element(cache, number)->files |= kind == AOT_MAP ? 0 : 1 << kind;
    g_hash_table_insert(cache->skipped, GINT_TO_POINTER(number),
                        g_string_chunk_insert_const(cache->strings, colon + 2));
}

GHashTable *aot_entries_new(void)
{
    return g_hash_table_new(NULL, NULL);
}

/*
 * After "archived klass  CP entry [206]: ", each starts with its class:
 *     Train app => java/util/Random boot
 *     Train => app/Demo.field:D
 *     Train java/util/Random.nextInt:(I)I => java/util/Random
 *     Train (0) => java/lang/invoke/StringConcatFactory.makeConcatWithConstants:…
 * A method or an indy that is reverted has no arrow.
 */
static void take_entry(struct aot_cache *cache, char *text, bool is_archived,
                       enum aot_file_kind kind, GHashTable *entries)
{
    uint32_t index = strtoul(text, &text, 10);
    if (!(text = aot_after(text, "]: ")))
        return;
    int32_t owner = note_class(cache, strsep(&text, " "), kind);
    if (owner == AOT_NONE || !text)
        return;
    char *arrow = strstr(text, "=> "), *target = arrow ? arrow + strlen("=> ") : strrchr(text, ' ') ?: text;
    target += strspn(target, " ");
    target[strcspn(target, " :")] = '\0';
    char *member = strchr(target, '.');
    g_autofree char *name = g_strndup(target, member ? (size_t)(member - target) : strlen(target));
    aot_spell_class(target);
    aot_add_reference(cache, owner, note_class(cache, name, kind),
                      is_archived ? AOT_LINKS : AOT_MENTIONS);
    gpointer key = GSIZE_TO_POINTER((uint64_t)owner << 32 | index);
    if (is_archived)
        g_hash_table_remove(entries, key);
    else
        g_hash_table_insert(entries, key, g_string_chunk_insert_const(cache->strings, target));
}

static gint by_size(gconstpointer a, gconstpointer b)
{
    return (GPOINTER_TO_SIZE(a) > GPOINTER_TO_SIZE(b)) -
           (GPOINTER_TO_SIZE(a) < GPOINTER_TO_SIZE(b));
}

void aot_entries_finish(struct aot_cache *cache, GHashTable *entries)
{
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(entries), by_size);
    for (const GList *key = keys; key; key = key->next) {
        struct aot_reverted reverted = {(int32_t)(GPOINTER_TO_SIZE(key->data) >> 32),
                                        g_hash_table_lookup(entries, key->data)};
        g_array_append_val(cache->reverted, reverted);
    }
}

static void take_load(struct aot_cache *cache, char *name, char *source)
{
    int32_t number = note_class(cache, name, AOT_PRODUCTION_LOG);
    if (number == AOT_NONE)
        return;
    if (aot_after(source, SHARED_SOURCE))
        aot_element(cache, number)->flags |= AOT_SHARED;
    else
        g_hash_table_insert(cache->sources, GINT_TO_POINTER(number),
                            g_string_chunk_insert_const(cache->strings, source));
}

static void take_line(struct aot_cache *cache, char *line, enum aot_file_kind kind,
                      GHashTable *entries)
{
    char *space = strchr(line, ' '), *rest;
    if (!space)
        return;
    if ((rest = aot_after(space, " source: "))) {
        *space = '\0';
        if (kind == AOT_PRODUCTION_LOG)
            take_load(cache, line, rest);
    } else if ((aot_after(line, "archived ") || aot_after(line, "reverted ")) &&
               (rest = strstr(line, " CP entry ["))) {
        take_entry(cache, rest + strlen(" CP entry ["), line[0] == 'a', kind, entries);
    } else if ((rest = aot_after(line, "Archiving CP entries for "))) {
        int32_t number = note_class(cache, rest, kind);
        if (number != AOT_NONE && kind == AOT_TRAINING_LOG)
            aot_element(cache, number)->flags |= AOT_LINKED;
    } else if (strstr(line, " AOT code entries ")) {
        cache->code_entries[kind] = strtoll(space, NULL, 10);
    } else {
        aot_parse_warning(cache, line, kind);
    }
}

void aot_parse_log(struct aot_cache *cache, struct aot_lines *lines, enum aot_file_kind kind,
                   GHashTable *entries)
{
    for (char *line; (line = aot_lines_next(lines));)
        take_line(cache, line, kind, entries);
}
