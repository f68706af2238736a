#include "reports/compare/repository.h"

#include "indexer/source_files.h"

#include <string.h>

/* NULL outside one. */
static char *find_work_tree(const char *folder)
{
    g_autofree char *git = g_build_filename(folder, ".git", NULL);
    if (g_file_test(git, G_FILE_TEST_EXISTS))
        return g_strdup(folder);
    g_autofree char *above = g_path_get_dirname(folder);
    return g_str_equal(above, folder) ? NULL : find_work_tree(above);
}

/* The longest end of a path that is a file under `top`: a log may be from another checkout. */
static char *find_end(const char *top, const char *path)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *here = g_build_filename(top, slash + 1, NULL);
        if (g_file_test(here, G_FILE_TEST_IS_REGULAR))
            return g_strdup(slash + 1);
    }
    return NULL;
}

struct search {
    const char *end;
    char *path;
    int matches;
};

static void visit(void *context, const struct found *found)
{
    struct search *search = context;
    if (!found->jar && g_str_has_suffix(found->path, search->end) && !search->matches++)
        search->path = g_strdup(found->path);
}

static void pass_over(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const char *path,
                      G_GNUC_UNUSED const GError *reason)
{
}

static char *find_only(const char *top, const char *in_package)
{
    g_autofree char *end = g_strconcat("/", in_package, NULL);
    struct search search = {.end = end};
    source_files_walk(top, NULL, &(struct visitor){visit, pass_over, &search}, NULL);
    g_autofree char *path = search.path;
    return search.matches == 1 ? g_strdup(g_path_skip_root(path + strlen(top)) ?: path + 1) : NULL;
}

char *repository_path(struct log_reader *reader, const struct frame *frame)
{
    g_autofree char *current = realpath(".", NULL);
    g_autofree char *work_tree = current ? find_work_tree(current) : NULL;
    g_autofree char *in_package = frame_path(frame);
    const char *stored = log_reader_source_path(reader, frame);
    char *path = stored ? find_end(work_tree ?: ".", stored) : NULL;
    /* Any other folder may be as large as the whole disk. */
    if (!path && work_tree)
        path = find_only(work_tree, in_package);
    return path ?: g_steal_pointer(&in_package);
}
