#include "user/sources/locations.h"

#include "base/cli.h"
#include "base/fd.h"
#include "indexer/source_files.h"
#include "indexer/sources.h"
#include "store/read/reader.h"
#include "user/launch/sudo_user.h"
#include "user/sources/property.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

/* The ND4J Log Analyzer's. */
#define SOURCE_PROPERTY "sourceCodeIndexerPath"

/* What one look at a JVM gave. */
struct location {
    struct rights rights;
    int mounts; /* its namespace, whose mounts would otherwise go when it ends */
    char *path; /* or NULL */
    GPtrArray *jars;
};

struct locations {
    GMutex lock;
    GPtrArray *all;
    GHashTable
        *noted; /* paths, each with its user and file system, since a build's JVMs are much alike */
};

static void location_free(gpointer data)
{
    struct location *location = data;
    fd_clear(&location->rights.root);
    fd_clear(&location->mounts);
    g_array_unref(location->rights.groups);
    g_ptr_array_unref(location->jars);
    g_free(location->path);
    g_free(location);
}

struct locations *locations_new(void)
{
    struct locations *locations = g_new(struct locations, 1);
    g_mutex_init(&locations->lock);
    locations->all = g_ptr_array_new_with_free_func(location_free);
    locations->noted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return locations;
}

void locations_free(struct locations *locations)
{
    g_ptr_array_unref(locations->all);
    g_hash_table_unref(locations->noted);
    g_mutex_clear(&locations->lock);
    g_free(locations);
}

static bool is_new(struct locations *locations, const struct location *location, const char *path)
{
    /* A location that noted anything keeps both open, so their numbers are not used again. */
    struct stat mounts = {0}, root = {0};
    fstat(location->mounts, &mounts);
    fstat(location->rights.root, &root);
    return g_hash_table_add(locations->noted,
                            g_strdup_printf("%ju:%ju:%ju:%u:%s", (uintmax_t)mounts.st_ino,
                                            (uintmax_t)root.st_dev, (uintmax_t)root.st_ino,
                                            location->rights.uid, path));
}

static void note_property(struct locations *locations, struct location *location,
                          const struct proc *proc)
{
    g_autofree char *folder = proc_read_link(proc, "cwd");
    g_autofree char *value =
        folder ? property_find(proc, &location->rights, folder, SOURCE_PROPERTY) : NULL;
    g_autofree char *path = value && *value ? g_canonicalize_filename(value, folder) : NULL;
    if (path && is_new(locations, location, path))
        location->path = g_steal_pointer(&path);
}

/* However its class path was given, ND4J's search for a backend has opened all of it. */
static void note_jars(struct locations *locations, struct location *location,
                      const struct proc *proc)
{
    g_auto(GStrv) files = proc_open_files(proc);
    for (char **file = files; *file; file++) {
        if (!g_str_has_suffix(*file, ".jar") || !is_new(locations, location, *file))
            continue;
        *strrchr(*file, '.') = '\0';
        g_ptr_array_add(location->jars, g_strconcat(*file, SOURCES_JAR_SUFFIX, NULL));
    }
}

void locations_note(struct locations *locations, const struct proc *proc)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&locations->lock);
    /* The last of a process's ids are those that count for files. */
    long uid = proc_status(proc, "Uid"), gid = proc_status(proc, "Gid");
    struct location *location = g_new(struct location, 1);
    *location = (struct location){
        .rights = {proc_open_path(proc, "/", O_PATH), uid, gid, proc_status_list(proc, "Groups"),
                   proc->pid},
        .mounts = openat(proc->folder, "ns/mnt", O_RDONLY | O_CLOEXEC),
        .jars = g_ptr_array_new_with_free_func(g_free),
    };
    if (uid >= 0 && gid >= 0 && location->rights.root >= 0) {
        note_property(locations, location, proc);
        note_jars(locations, location, proc);
    }
    if (location->path || location->jars->len)
        g_ptr_array_add(locations->all, location);
    else
        location_free(location);
}

static void add(struct sources *sources, say_function *say, const char *origin, const char *path,
                const struct rights *rights)
{
    g_autoptr(GError) error = NULL;
    if (path && !sources_add(sources, path, rights, &error))
        say("%s: %s", origin, error->message);
}

static bool follow(struct locations *locations, struct log_index *index, char *const *paths,
                   say_function *say, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&locations->lock);
    g_autoptr(Sources) sources = sources_new(index, say);
    struct location **all = (struct location **)locations->all->pdata;
    for (; paths && *paths; paths++)
        add(sources, say, "--source", *paths, NULL);
    for (guint i = 0; i < locations->all->len; i++)
        add(sources, say, "-D" SOURCE_PROPERTY, all[i]->path, &all[i]->rights);
    sources_refresh(sources);
    for (guint i = 0; i < locations->all->len; i++)
        for (guint j = 0; j < all[i]->jars->len; j++)
            sources_add_library(sources, all[i]->jars->pdata[j], &all[i]->rights);
    return sources_finish(sources, error);
}

static bool follow_into(struct locations *locations, const char *log, char *const *paths,
                        GError **error)
{
    if (!log_is_own(log))
        return fail(error, "%s is no longer the log that was recorded", log);
    g_autoptr(LogIndex) index = log_index_open(log, INDEX_WRITE, error);
    return index && follow(locations, index, paths, cli_say, error);
}

void locations_follow(struct locations *locations, const char *log, char *const *paths)
{
    g_autoptr(GError) error = NULL;
    if (!sudo_user_borrow_files(&error) || !follow_into(locations, log, paths, &error))
        cli_say("the ops are safe, but no sources were added (oplog-index can, later): %s",
                error->message);
    sudo_user_return_files();
}

static void say_nothing(G_GNUC_UNUSED const char *format, ...)
{
}

void locations_follow_meanwhile(struct locations *locations, const struct log_writer *writer,
                                char *const *paths)
{
    g_autoptr(LogIndex) index = log_writer_open_index(writer);
    follow(locations, index, paths, say_nothing, NULL);
}
