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
struct lead {
    struct rights rights;
    int mounts; /* its namespace, whose mounts would otherwise go when it ends */
    char *path; /* or NULL */
    GPtrArray *jars;
};

struct leads {
    GMutex lock;
    GPtrArray *all;
    GHashTable
        *noted; /* paths, each with its user and file system, since a build's JVMs are much alike */
};

static void lead_free(gpointer data)
{
    struct lead *lead = data;
    fd_clear(&lead->rights.root);
    fd_clear(&lead->mounts);
    g_array_unref(lead->rights.groups);
    g_ptr_array_unref(lead->jars);
    g_free(lead->path);
    g_free(lead);
}

struct leads *leads_new(void)
{
    struct leads *leads = g_new(struct leads, 1);
    g_mutex_init(&leads->lock);
    leads->all = g_ptr_array_new_with_free_func(lead_free);
    leads->noted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return leads;
}

void leads_free(struct leads *leads)
{
    g_ptr_array_unref(leads->all);
    g_hash_table_unref(leads->noted);
    g_mutex_clear(&leads->lock);
    g_free(leads);
}

static bool is_new(struct leads *leads, const struct lead *lead, const char *path)
{
    /* A lead that noted anything keeps both open, so their numbers are not used again. */
    struct stat mounts = {0}, root = {0};
    fstat(lead->mounts, &mounts);
    fstat(lead->rights.root, &root);
    return g_hash_table_add(leads->noted,
                            g_strdup_printf("%ju:%ju:%ju:%u:%s", (uintmax_t)mounts.st_ino,
                                            (uintmax_t)root.st_dev, (uintmax_t)root.st_ino,
                                            lead->rights.uid, path));
}

static void note_property(struct leads *leads, struct lead *lead, const struct proc *proc)
{
    g_autofree char *folder = proc_read_link(proc, "cwd");
    g_autofree char *value =
        folder ? property_find(proc, &lead->rights, folder, SOURCE_PROPERTY) : NULL;
    g_autofree char *path = value && *value ? g_canonicalize_filename(value, folder) : NULL;
    if (path && is_new(leads, lead, path))
        lead->path = g_steal_pointer(&path);
}

/* However its class path was given, ND4J's search for a backend has opened all of it. */
static void note_jars(struct leads *leads, struct lead *lead, const struct proc *proc)
{
    g_auto(GStrv) files = proc_open_files(proc);
    for (char **file = files; *file; file++) {
        if (!g_str_has_suffix(*file, ".jar") || !is_new(leads, lead, *file))
            continue;
        *strrchr(*file, '.') = '\0';
        g_ptr_array_add(lead->jars, g_strconcat(*file, SOURCES_JAR_SUFFIX, NULL));
    }
}

void leads_note(struct leads *leads, const struct proc *proc)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&leads->lock);
    /* The last of a process's ids are those that count for files. */
    long uid = proc_status(proc, "Uid"), gid = proc_status(proc, "Gid");
    struct lead *lead = g_new(struct lead, 1);
    *lead = (struct lead){
        .rights = {proc_open_path(proc, "/", O_PATH), uid, gid, proc_status_list(proc, "Groups"),
                   proc->pid},
        .mounts = openat(proc->folder, "ns/mnt", O_RDONLY | O_CLOEXEC),
        .jars = g_ptr_array_new_with_free_func(g_free),
    };
    if (uid >= 0 && gid >= 0 && lead->rights.root >= 0) {
        note_property(leads, lead, proc);
        note_jars(leads, lead, proc);
    }
    if (lead->path || lead->jars->len)
        g_ptr_array_add(leads->all, lead);
    else
        lead_free(lead);
}

static void add(struct sources *sources, say_function *say, const char *origin, const char *path,
                const struct rights *rights)
{
    g_autoptr(GError) error = NULL;
    if (path && !sources_add(sources, path, rights, &error))
        say("%s: %s", origin, error->message);
}

static bool follow(struct leads *leads, struct log_index *index, char *const *paths,
                   say_function *say, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&leads->lock);
    g_autoptr(Sources) sources = sources_new(index, say);
    struct lead **all = (struct lead **)leads->all->pdata;
    for (; paths && *paths; paths++)
        add(sources, say, "--source", *paths, NULL);
    for (guint i = 0; i < leads->all->len; i++)
        add(sources, say, "-D" SOURCE_PROPERTY, all[i]->path, &all[i]->rights);
    sources_refresh(sources);
    for (guint i = 0; i < leads->all->len; i++)
        for (guint j = 0; j < all[i]->jars->len; j++)
            sources_add_library(sources, all[i]->jars->pdata[j], &all[i]->rights);
    return sources_finish(sources, error);
}

static bool follow_into(struct leads *leads, const char *log, char *const *paths, GError **error)
{
    if (!log_is_own(log))
        return fail(error, "%s is no longer the log that was recorded", log);
    g_autoptr(LogIndex) index = log_index_open(log, INDEX_WRITE, error);
    return index && follow(leads, index, paths, cli_say, error);
}

void leads_follow(struct leads *leads, const char *log, char *const *paths)
{
    g_autoptr(GError) error = NULL;
    if (!caller_borrow_files(&error) || !follow_into(leads, log, paths, &error))
        cli_say("the ops are safe, but no sources were added (oplog-index can, later): %s",
                error->message);
    caller_return_files();
}

static void say_nothing(G_GNUC_UNUSED const char *format, ...)
{
}

void leads_follow_meanwhile(struct leads *leads, const struct log_writer *writer,
                            char *const *paths)
{
    g_autoptr(LogIndex) index = log_index_open_beside(writer);
    follow(leads, index, paths, say_nothing, NULL);
}
