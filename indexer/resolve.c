#include "indexer/resolve.h"

#include <string.h>

static size_t package_length(const char *class_name)
{
    const char *dot = strrchr(class_name, '.');
    return dot ? dot + 1 - class_name : 0;
}

const char *resolve_file_name(const struct frame *frame)
{
    if (frame->file)
        return g_intern_string(basename(frame->file));
    /* javac -g:lines keeps the line and drops the file. */
    const char *simple = frame->class_name + package_length(frame->class_name);
    g_autofree char *name = g_strdup_printf("%.*s.java", (int)strcspn(simple, "$"), simple);
    return g_intern_string(name);
}

static bool is_in_same_package(const char *class_name, const char *declared)
{
    size_t length = package_length(class_name);
    return package_length(declared) == length && strncmp(class_name, declared, length) == 0;
}

/* Every compiler names inner classes, closures and companions "Outer$...". */
static bool is_within(const char *class_name, const char *declared)
{
    size_t length = strlen(declared);
    return strncmp(class_name, declared, length) == 0 &&
           (!class_name[length] || class_name[length] == '$');
}

static bool declares(const struct source_file *file, const struct frame *frame,
                     bool (*fits)(const char *class_name, const char *declared))
{
    g_autofree char *classes = g_strdup(file->declares);
    for (char *rest = classes, *declared; (declared = strsep(&rest, "\n"));)
        if (fits(frame->class_name, declared))
            return true;
    return false;
}

bool resolve_shares_package(const struct source_file *file, const struct frame *frame)
{
    return declares(file, frame, is_in_same_package);
}

static char *stripped_line(struct log_index *index, const struct source_file *file, int64_t line)
{
    char *text = log_index_line(index, file->id, line);
    return text ? g_strstrip(text) : g_strdup("");
}

/* Each piece of evidence outweighs all that follow it. */
static int weigh(struct log_index *index, const struct source_file *file, const struct frame *frame,
                 bool all_whole)
{
    g_autofree char *text = stripped_line(index, file, frame->line);
    bool has_class = declares(file, frame, is_within);
    bool has_code = text[0] && !g_str_has_prefix(text, "//");
    bool has_method = all_whole && log_index_mentions(index, file->id, frame->line, frame->method);
    return has_class << 2 | has_code << 1 | has_method;
}

static bool agree(struct log_index *index, const GArray *files, int64_t line)
{
    const struct source_file *all = (struct source_file *)files->data;
    g_autofree char *first = stripped_line(index, &all[0], line);
    for (guint i = 1; i < files->len; i++) {
        g_autofree char *text = stripped_line(index, &all[i], line);
        if (!g_str_equal(text, first))
            return false;
    }
    return true;
}

GArray *resolve_frame(struct log_index *index, const struct frame *frame)
{
    g_autoptr(GArray) named = log_index_files_named(index, resolve_file_name(frame));
    GArray *best = g_array_new(FALSE, FALSE, sizeof(struct source_file));
    int best_weight = 0;
    /* A file is none the worse for what was not kept of it. */
    bool all_whole = true;
    for (guint i = 0; named->len > 1 && i < named->len; i++) {
        const struct source_file *file = &g_array_index(named, struct source_file, i);
        all_whole &= !resolve_shares_package(file, frame) || !log_index_is_partial(index, file->id);
    }
    for (guint i = 0; i < named->len; i++) {
        const struct source_file *file = &g_array_index(named, struct source_file, i);
        if (!resolve_shares_package(file, frame))
            continue;
        int weight = named->len > 1 ? weigh(index, file, frame, all_whole) : 0;
        if (weight > best_weight)
            g_array_set_size(best, 0);
        best_weight = MAX(best_weight, weight);
        if (weight == best_weight)
            g_array_append_vals(best, file, 1);
    }
    if (best->len < 2 || !agree(index, best, frame->line))
        return best;
    /* Any will do, and a whole one has more to show. */
    while (best->len > 1 &&
           log_index_is_partial(index, g_array_index(best, struct source_file, 0).id))
        g_array_remove_index(best, 0);
    return g_array_set_size(best, 1);
}

char *resolve_list_paths(const GArray *files)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < files->len; i++)
        g_string_append_printf(text, "%s%s", i ? " or " : "",
                               g_array_index(files, struct source_file, i).path);
    return g_string_free(text, FALSE);
}
