/* The writer's files: noticing that they have been deleted or replaced, and putting the log back.
 */
#include "store/write/writer_internal.h"

#include "base/fd.h"
#include "store/log_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

static int open_part(const struct log_writer *writer, const char *suffix, int flags)
{
    g_autofree char *part = g_strconcat(writer->file.path, suffix, NULL);
    return open(part, flags | O_CLOEXEC | O_NOFOLLOW);
}

void log_writer_retain_file(struct log_writer *writer)
{
    struct written_file *file = &writer->file;
    if (writer->database.failure)
        return;
    file->path = g_strdup(sqlite3_db_filename(writer->database.handle, "main"));
    file->wal = open_part(writer, "-wal", O_RDONLY);
    /* Closing any other kind of descriptor would drop SQLite's locks on it. */
    file->shm = open_part(writer, "-shm", O_PATH);
    if (file->wal < 0 || pread(writer->lock, file->header, sizeof file->header, 0) < 0)
        error_set_errno(&writer->database.failure, "cannot write the log %s",
                        writer->database.path);
}

void log_writer_release_file(struct log_writer *writer)
{
    fd_clear(&writer->file.wal);
    fd_clear(&writer->file.shm);
    g_clear_pointer(&writer->file.path, g_free);
}

static bool part_is(const struct log_writer *writer, const char *suffix, int fd)
{
    g_autofree char *part = g_strconcat(writer->file.path, suffix, NULL);
    return fd_is_at(fd, part);
}

bool log_writer_is_in_place(const struct log_writer *writer)
{
    return part_is(writer, "", writer->lock) && part_is(writer, "-wal", writer->file.wal) &&
           part_is(writer, "-shm", writer->file.shm);
}

bool log_writer_is_overwritten(struct log_writer *writer)
{
    struct written_file *file = &writer->file;
    struct stat status;
    uint8_t header[sizeof file->header] = {0};
    if (fstat(writer->lock, &status) != 0 || pread(writer->lock, header, sizeof header, 0) < 0)
        return false;
    bool has_shrunk = status.st_size < file->bytes;
    file->bytes = status.st_size;
    return has_shrunk || memcmp(header, file->header, sizeof header) != 0;
}

void log_writer_remove_parts(const struct log_writer *writer)
{
    g_autofree char *wal = g_strconcat(writer->file.path, "-wal", NULL);
    g_autofree char *shm = g_strconcat(writer->file.path, "-shm", NULL);
    if (fd_is_at(writer->file.wal, wal))
        unlink(wal);
    if (fd_is_at(writer->file.shm, shm))
        unlink(shm);
    g_autofree char *spool = g_strconcat(writer->file.path, SPOOL_SUFFIX, NULL);
    if (writer->spool && fd_is_at(spool_fd(writer->spool), spool))
        unlink(spool);
}

static bool copy_into(struct log_writer *writer, const char *path, int fd, GError **error)
{
    struct database copy = {0};
    database_open(&copy, path, SQLITE_OPEN_READWRITE);
    database_script(&copy, "PRAGMA journal_mode = OFF");
    database_copy(&copy, &writer->database);
    /* The copy has the original's header, which says WAL. */
    database_script(&copy, "PRAGMA schema_version; PRAGMA journal_mode = OFF");
    bool copied = database_check(&copy, error);
    database_close(&copy);
    return copied && log_file_sync(fd, path, error);
}

/* A name that nothing else has: the log's own if that is free. */
static int create_copy(const struct log_writer *writer, char **path, GError **error)
{
    *path = g_strdup(writer->file.path);
    g_autofree char *folder = g_path_get_dirname(*path);
    g_mkdir_with_parents(folder, ACCESSPERMS);
    struct stat status;
    int fd = lstat(*path, &status) == 0 ? -1 : log_file_create(*path, NULL);
    if (fd >= 0)
        return fd;
    g_free(*path);
    *path = g_strconcat(writer->file.path, ".saved-XXXXXX", NULL);
    fd = g_mkstemp_full(*path, O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (fd < 0)
        error_set_errno(error, "cannot write in %s", folder);
    return fd;
}

bool log_writer_put_back(struct log_writer *writer, GError **error)
{
    /* If only its WAL is gone, or it has been moved, this makes the file itself whole. */
    struct stat status;
    if (fstat(writer->lock, &status) == 0 && status.st_nlink)
        sqlite3_wal_checkpoint(writer->database.handle, NULL);
    log_writer_remove_parts(writer);

    g_autofree char *path = NULL;
    g_autoptr(GError) cause = NULL;
    auto_close int fd = create_copy(writer, &path, &cause);
    if (fd >= 0 && !copy_into(writer, path, fd, &cause))
        unlink(path);
    const char *name = writer->database.path;
    if (cause)
        return fail(error,
                    "%s was deleted or replaced during the recording, and the log is lost: %s",
                    name, cause->message);
    if (g_str_equal(path, writer->file.path))
        return true;
    if (!fd_is_at(writer->lock, writer->file.path))
        return fail(
            error, "another file took the place of %s during the recording; the log is saved as %s",
            name, path);
    return (log_file_replace(path, writer->file.path) ||
            fail_errno(error, "cannot move the log from %s back to %s", path, name)) &&
           log_file_sync(fd, writer->file.path, error);
}
