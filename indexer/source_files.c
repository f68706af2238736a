#include "indexer/source_files.h"

#include "base/fd.h"
#include "base/text.h"
#include "base/units.h"
#include "indexer/language.h"
#include "indexer/lines.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <zip.h>

struct walk {
    const struct rights *rights;
    const struct visitor *visitor;
    GHashTable *entered; /* folders, by device and inode */
};

static bool look_at(const struct walk *walk, const char *path, struct stat *status, GError **error)
{
    auto_close int fd = open_as_user(walk->rights, path, O_PATH);
    return (fd >= 0 && fstat(fd, status) == 0) || fail_errno(error, "cannot read %s", path);
}

static int64_t modified_ns(const struct stat *status)
{
    /* A file system can hold times that nanoseconds cannot. */
    const int64_t limit = INT64_MAX / NS_PER_S - 1;
    return CLAMP(status->st_mtim.tv_sec, -limit, limit) * NS_PER_S + status->st_mtim.tv_nsec;
}

static bool walk_jar(const struct walk *walk, const char *path, const struct stat *status,
                     GError **error)
{
    auto_close int fd = open_as_user(walk->rights, path, O_RDONLY);
    if (fd < 0)
        return fail_errno(error, "cannot read %s", path);
    zip_t *jar = zip_fdopen(fd, 0, NULL);
    if (!jar)
        return fail(error, "%s is neither a source file nor a sound jar; is it cut short?", path);
    fd = -1; /* libzip has closed it */
    zip_stat_t entry;
    for (zip_uint64_t i = 0; zip_stat_index(jar, i, 0, &entry) == 0; i++) {
        if (!language_knows(entry.name) || entry.name[0] == '.' || strstr(entry.name, "/."))
            continue;
        g_autofree char *inner = g_strconcat(path, JAR_SEPARATOR, entry.name, NULL);
        struct found found = {inner, modified_ns(status), (int64_t)MIN(entry.size, INT64_MAX),
                              .jar = jar, .entry = i};
        walk->visitor->visit(walk->visitor->context, &found);
    }
    zip_discard(jar);
    return true;
}

/* False if it has been entered before. */
static bool enter(const struct walk *walk, const struct stat *folder)
{
    return g_hash_table_add(walk->entered, g_strdup_printf("%ju:%ju", (uintmax_t)folder->st_dev,
                                                           (uintmax_t)folder->st_ino));
}

static bool is_wanted_file(const char *name)
{
    return language_knows(name) || g_str_has_suffix(name, SOURCES_JAR_SUFFIX);
}

/* The paths in a folder that may be or hold sources. */
static GPtrArray *list_folder(const struct walk *walk, const char *path, GError **error)
{
    auto_close int fd = open_as_user(walk->rights, path, O_RDONLY | O_DIRECTORY);
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);
    if (!folder) {
        error_set_errno(error, "cannot read %s", path);
        return NULL;
    }
    fd = -1; /* the stream has it */
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.' && (entry->d_type != DT_REG || is_wanted_file(entry->d_name)))
            g_ptr_array_add(paths, g_build_filename(path, entry->d_name, NULL));
    closedir(folder);
    g_ptr_array_sort(paths, text_compare_indirect);
    return paths;
}

static bool walk_path(const struct walk *walk, const char *path, const struct stat *status,
                      GError **error);

static bool walk_folder(const struct walk *walk, const char *path, GError **error)
{
    g_autoptr(GPtrArray) paths = list_folder(walk, path, error);
    for (guint i = 0; paths && i < paths->len; i++) {
        const char *inner = paths->pdata[i];
        g_autoptr(GError) reason = NULL;
        struct stat status;
        bool exists = look_at(walk, inner, &status, &reason);
        /* A broken link of another name is nobody's loss. */
        if (!is_wanted_file(inner) && (exists ? !S_ISDIR(status.st_mode) : reason->code != EACCES))
            continue;
        if (!exists || !walk_path(walk, inner, &status, &reason))
            walk->visitor->pass_over(walk->visitor->context, inner, reason);
    }
    return paths;
}

static bool walk_path(const struct walk *walk, const char *path, const struct stat *status,
                      GError **error)
{
    if (S_ISDIR(status->st_mode))
        return !enter(walk, status) || walk_folder(walk, path, error);
    if (!S_ISREG(status->st_mode))
        return fail(error, "%s is not a regular file", path);
    if (!language_knows(path))
        return walk_jar(walk, path, status, error);
    struct found found = {.path = path,
                          .modified_ns = modified_ns(status),
                          .bytes = status->st_size,
                          .rights = walk->rights};
    walk->visitor->visit(walk->visitor->context, &found);
    return true;
}

bool source_files_walk(const char *path, const struct rights *rights, const struct visitor *visitor,
                       GError **error)
{
    g_autoptr(GHashTable) entered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const struct walk walk = {rights, visitor, entered};
    struct stat status;
    /* A link to a folder above would lead back here, through all that lies around. */
    g_autofree char *above = g_strdup(path);
    for (char *slash; strlen(path) > 1 && (slash = strrchr(above, '/')); *slash = '\0') {
        slash[1] = '\0';
        if (look_at(&walk, above, &status, NULL))
            enter(&walk, &status);
    }
    return look_at(&walk, path, &status, error) && walk_path(&walk, path, &status, error);
}

static GString *read_entry(const struct found *found, GError **error)
{
    zip_file_t *entry = zip_fopen_index(found->jar, found->entry, 0);
    if (!entry) {
        error_set(error, "cannot read %s: %s", found->path, zip_strerror(found->jar));
        return NULL;
    }
    GString *bytes = g_string_set_size(g_string_new(NULL), found->bytes);
    /* The checksum is tested only by a read that finds the end. */
    bool sound = zip_fread(entry, bytes->str, bytes->len) == found->bytes &&
                 zip_fread(entry, &(char){0}, 1) == 0;
    zip_fclose(entry);
    if (sound)
        return bytes;
    error_set(error, "%s is damaged; fetch its jar again", found->path);
    g_string_free(bytes, TRUE);
    return NULL;
}

GString *found_read(const struct found *found, GError **error)
{
    if (found->bytes > MAX_SOURCE_BYTES) {
        error_set(error, "%s is larger than %d MiB", found->path, MAX_SOURCE_BYTES >> 20);
        return NULL;
    }
    if (found->jar)
        return read_entry(found, error);
    auto_close int fd = open_as_user(found->rights, found->path, O_RDONLY);
    GString *bytes = fd < 0 ? NULL : lines_read(fd, MAX_SOURCE_BYTES);
    if (!bytes)
        error_set_errno(error, "cannot read %s", found->path);
    return bytes;
}
