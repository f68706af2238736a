#include "reports/common/export_dir.h"

#include "base/fd.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#define XXH_STATIC_LINKING_ONLY
#include "store/arch/arch.h"

#define LIST ".oplog-files" /* lines of "HASH NAME" */
#define NEW ".oplog-new"
#define OLD ".oplog-old"

enum { LONGEST_STEM = 200, HASH_DIGITS = 16, BLOCK_BYTES = 1 << 16 };

struct export_dir {
    char *path;
    bool created;
    int fd, new, old; /* the folder, and the two in it through which files come and go */
    FILE *list, *file;
    char *name; /* of `file` */
    int64_t written;
    char buffer[4 * BLOCK_BYTES];
};

typedef FILE Stream;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stream, fclose)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

static FILE *open_stream(int folder, const char *name, bool create)
{
    int fd = openat(folder, name,
                    O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK |
                        (create ? O_WRONLY | O_CREAT | O_EXCL : O_RDONLY),
                    DEFFILEMODE);
    return fd < 0 ? NULL : fdopen(fd, create ? "w" : "r");
}

static DIR *open_listing(int folder)
{
    return fdopendir(openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

static const char *next_name(DIR *listing)
{
    const struct dirent *entry;
    while ((entry = listing ? readdir(listing) : NULL) &&
           (g_str_equal(entry->d_name, ".") || g_str_equal(entry->d_name, "..")))
        ;
    return entry ? entry->d_name : NULL;
}

static bool hash_file(int folder, const char *name, uint64_t *hash)
{
    auto_close int fd = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    XXH3_state_t state;
    XXH3_64bits_reset(&state);
    char block[BLOCK_BYTES];
    ssize_t size;
    while ((size = read(fd, block, sizeof block)) > 0)
        XXH3_64bits_update(&state, block, size);
    *hash = XXH3_64bits_digest(&state);
    return size == 0;
}

static void empty(int folder)
{
    g_autoptr(DIR) listing = open_listing(folder);
    for (const char *name; (name = next_name(listing));)
        unlinkat(folder, name, 0);
}

static bool move_all(int from, int to)
{
    g_autoptr(DIR) listing = open_listing(from);
    for (const char *name; (name = next_name(listing));)
        if (renameat(from, name, to, name) != 0)
            return false;
    return listing;
}

/* What an export that was killed left in it goes. */
static int open_passage(int folder, const char *name)
{
    if (mkdirat(folder, name, S_IRWXU) != 0 && errno != EEXIST)
        return -1;
    int fd = openat(folder, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC | O_NOFOLLOW);
    if (fd >= 0)
        empty(fd);
    return fd;
}

struct export_dir *export_dir_open(const char *path, GError **error)
{
    g_autoptr(ExportDir) folder = g_new0(struct export_dir, 1);
    folder->path = g_strdup(path);
    folder->created = !g_file_test(path, G_FILE_TEST_EXISTS);
    folder->fd = folder->new = folder->old = -1;
    if (g_mkdir_with_parents(path, ACCESSPERMS) == 0)
        folder->fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->fd >= 0 && flock(folder->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        error_set(error, "another export is writing to %s; wait, or give -o another name", path);
        return NULL;
    }
    if (folder->fd < 0 || (folder->new = open_passage(folder->fd, NEW)) < 0 ||
        (folder->old = open_passage(folder->fd, OLD)) < 0 ||
        !(folder->list = open_stream(folder->new, LIST, true))) {
        error_set(error, "cannot write the folder %s: %s; give -o another name", path,
                  g_strerror(errno));
        return NULL;
    }
    return g_steal_pointer(&folder);
}

static void close_passage(int folder, int *passage, const char *name)
{
    if (*passage < 0)
        return;
    empty(*passage);
    unlinkat(folder, name, AT_REMOVEDIR);
    fd_clear(passage);
}

void export_dir_free(struct export_dir *folder)
{
    g_clear_pointer(&folder->file, fclose);
    g_clear_pointer(&folder->list, fclose);
    close_passage(folder->fd, &folder->new, NEW);
    close_passage(folder->fd, &folder->old, OLD);
    if (folder->created)
        rmdir(folder->path); /* only if nothing came of it */
    fd_clear(&folder->fd);
    g_free(folder->name);
    g_free(folder->path);
    g_free(folder);
}

static bool close_stream(FILE **stream)
{
    bool sound = !ferror(*stream);
    return fclose(g_steal_pointer(stream)) == 0 && sound;
}

static bool end_file(struct export_dir *folder, GError **error)
{
    uint64_t hash;
    if (!folder->file)
        return true;
    if (!close_stream(&folder->file) || !hash_file(folder->new, folder->name, &hash))
        return fail_errno(error, "cannot write %s/%s", folder->path, folder->name);
    fprintf(folder->list, "%0*" PRIx64 " %s\n", HASH_DIGITS, hash, folder->name);
    folder->written++;
    return true;
}

static char *safe_name(const char *stem, const char *extension)
{
    GString *name = g_string_append_uri_escaped(g_string_new(NULL), stem, "#", FALSE);
    if (name->str[0] == '.')
        g_string_prepend(g_string_erase(name, 0, 1), "%2E");
    if (name->len > LONGEST_STEM || name->len == 0)
        g_string_append_printf(g_string_truncate(name, LONGEST_STEM), "+%0*" PRIx64, HASH_DIGITS,
                               XXH3_64bits(stem, strlen(stem)));
    return g_string_free(g_string_append(name, extension), FALSE);
}

FILE *export_dir_add(struct export_dir *folder, const char *stem, const char *extension,
                     GError **error)
{
    if (!end_file(folder, error))
        return NULL;
    g_free(folder->name);
    folder->name = safe_name(stem, extension);
    folder->file = open_stream(folder->new, folder->name, true);
    if (folder->file)
        setvbuf(folder->file, folder->buffer, _IOFBF, sizeof folder->buffer);
    else
        error_set_errno(error, "cannot write %s/%s", folder->path, folder->name);
    return folder->file;
}

int export_dir_scratch(const struct export_dir *folder, GError **error)
{
    static const char name[] = ".scratch";
    int fd = openat(folder->new, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (fd < 0)
        error_set_errno(error, "cannot write in %s", folder->path);
    unlinkat(folder->new, name, 0);
    return fd;
}

/* Those of the listed files that still hold what was written, and the list. */
static void set_earlier_export_aside(const struct export_dir *folder)
{
    g_autoptr(Stream) list = open_stream(folder->fd, LIST, false);
    for (char line[HASH_DIGITS + NAME_MAX + 3]; list && fgets(line, sizeof line, list);) {
        char *name;
        uint64_t written = g_ascii_strtoull(g_strchomp(line), &name, 16), now;
        if (*name++ == ' ' && !strchr(name, '/') && hash_file(folder->fd, name, &now) &&
            now == written)
            renameat(folder->fd, name, folder->old, name);
    }
    if (list)
        renameat(folder->fd, LIST, folder->old, LIST);
}

static bool check_names_are_free(const struct export_dir *folder, GError **error)
{
    g_autoptr(DIR) listing = open_listing(folder->new);
    for (const char *name; (name = next_name(listing));)
        if (faccessat(folder->fd, name, F_OK, AT_SYMLINK_NOFOLLOW) == 0)
            return fail(error,
                        "%s/%s is in the way, and oplog did not write it, or it has changed since; "
                        "move it, or give -o another name",
                        folder->path, name);
    return true;
}

bool export_dir_commit(struct export_dir *folder, GError **error)
{
    if (!end_file(folder, error))
        return false;
    if (!close_stream(&folder->list))
        return fail_errno(error, "cannot write %s/" LIST, folder->path);
    set_earlier_export_aside(folder);
    if (!check_names_are_free(folder, error)) {
        move_all(folder->old, folder->fd);
        return false;
    }
    /* The list goes first, so that no file of oplog's is ever there without it. */
    return (renameat(folder->new, LIST, folder->fd, LIST) == 0 &&
            move_all(folder->new, folder->fd)) ||
           fail_errno(error, "cannot move the export into %s", folder->path);
}

int64_t export_dir_count_others(const struct export_dir *folder, const char *extension)
{
    int64_t count = -folder->written;
    g_autoptr(DIR) listing = open_listing(folder->fd);
    for (const char *name; (name = next_name(listing));)
        count += g_str_has_suffix(name, extension);
    return count;
}
