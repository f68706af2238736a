#include "indexer/sources.h"

#include "base/units.h"

#include <fts.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_SOURCE_BYTES = 16 << 20 };

static char *package_of(const char *text)
{
    /* Comments are stepped over, since one may well hold a line that starts with the word. */
    g_autoptr(GRegex) declaration = g_regex_new(
        "(?:/\\*.*?\\*/|//[^\\r\\n]*)(*SKIP)(*FAIL)|\\bpackage\\s+([\\w.]+)|\\b(?:import|class)\\b",
        G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(declaration, text, 0, &match);
    return (g_match_info_matches(match) ? g_match_info_fetch(match, 1) : NULL) ?: g_strdup("");
}

static bool add_file(struct log_writer *writer, const FTSENT *entry)
{
    g_autofree char *bytes = NULL;
    gsize size;
    if (entry->fts_statp->st_size > MAX_SOURCE_BYTES ||
        !g_file_get_contents(entry->fts_accpath, &bytes, &size, NULL))
        return false;
    g_autofree char *text = g_utf8_make_valid(bytes, (gssize)size);
    const char *start = g_str_has_prefix(text, "\ufeff") ? g_utf8_next_char(text) : text;
    g_autofree char *package = package_of(start);
    g_autofree char *path = g_utf8_make_valid(entry->fts_path, -1);
    /* These three end a line for javac, and no others do. */
    g_auto(GStrv) lines = g_regex_split_simple("\\r\\n|\\r|\\n", start, 0, 0);
    struct source_file file = {path, package, entry->fts_name,
                               entry->fts_statp->st_mtime * NS_PER_S, lines};
    return log_writer_add_source(writer, &file);
}

int64_t sources_add(struct log_writer *writer, char *const *folders)
{
    g_autoptr(GHashTable) names = log_writer_source_names(writer);
    int64_t count = 0;
    FTS *walk = fts_open(folders, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    for (const FTSENT *entry; walk && (entry = fts_read(walk));)
        if (entry->fts_info == FTS_F && g_hash_table_contains(names, entry->fts_name))
            count += add_file(writer, entry);
    if (walk)
        fts_close(walk);
    return count;
}
