#include "store/write/checkpointer.h"

#include <errno.h>
#include <unistd.h>

enum {
    SYNC_EVERY_US = 1000000,
    /* From this size on, the writer waits for a checkpointer that is nearly done. */
    RESTART_BYTES = 4 * COMMIT_BYTES,
    NEARLY_DONE_BYTES = 3 * COMMIT_BYTES,
    /* For each RESTART_BYTES of the WAL, so that even the slowest sync is in time at last. */
    PATIENCE_US = 250000,
    MOST_PATIENCE_US = 5000000,
    /* From this size on, each commit waits a while for a disk that has fallen behind. */
    BRAKE_BYTES = 512 << 20,
    BRAKE_US = 1000000,
    MOMENT_US = 100000,
};

struct checkpointer {
    struct database *writer;
    struct database database, guard;
    int log, wal, spool;
    int64_t page_bytes;
    GThread *thread;

    GMutex mutex;
    GCond changed;
    int64_t wal_bytes, copied_bytes;
    int64_t asked_bytes; /* the WAL's size when a checkpoint was last asked for */
    int64_t commits, synced_commits, tried_commits; /* the last: when a checkpoint last began */
    gint64 wait_until_us;
    bool is_wanted, is_pinned, is_failing, stopping;
    int sync_errno;
};

static gint64 patience_us(const struct checkpointer *checkpointer)
{
    int64_t bytes = checkpointer->wal_bytes;
    if (checkpointer->is_pinned || checkpointer->is_failing)
        return 0;
    if (bytes - checkpointer->copied_bytes <= NEARLY_DONE_BYTES)
        return MIN(bytes / RESTART_BYTES * PATIENCE_US, MOST_PATIENCE_US);
    return bytes >= BRAKE_BYTES ? BRAKE_US : 0;
}

static int on_commit(void *data, G_GNUC_UNUSED sqlite3 *handle, G_GNUC_UNUSED const char *schema,
                     int pages)
{
    struct checkpointer *checkpointer = data;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&checkpointer->mutex);
    int64_t bytes = pages * checkpointer->page_bytes;
    if (bytes <= checkpointer->wal_bytes)
        checkpointer->copied_bytes = checkpointer->asked_bytes = 0;
    checkpointer->wal_bytes = bytes;
    checkpointer->commits++;
    checkpointer->wait_until_us = g_get_monotonic_time() + patience_us(checkpointer);
    if (bytes >= RESTART_BYTES || bytes - checkpointer->asked_bytes >= COMMIT_BYTES) {
        checkpointer->asked_bytes = bytes;
        checkpointer->is_wanted = true;
        g_cond_broadcast(&checkpointer->changed);
    }
    return SQLITE_OK;
}

static void start_reading(const struct database *database)
{
    sqlite3_exec(database->handle, "BEGIN; PRAGMA schema_version", NULL, NULL, NULL);
}

static void stop_reading(const struct database *database)
{
    sqlite3_exec(database->handle, "COMMIT", NULL, NULL, NULL);
}

/*
 * Some releases of SQLite corrupt a database whose WAL is started afresh just as a checkpoint
 * begins. The guard's read lock rules that out.
 */
static int checkpoint(struct checkpointer *checkpointer, int *pages, int *copied)
{
    start_reading(&checkpointer->guard);
    int status = sqlite3_wal_checkpoint_v2(checkpointer->database.handle, NULL,
                                           SQLITE_CHECKPOINT_PASSIVE, pages, copied);
    stop_reading(&checkpointer->guard);
    return status;
}

/* It is called with the mutex held, and lets go of that while it works. */
static void do_round(struct checkpointer *checkpointer)
{
    bool copies = checkpointer->is_wanted || checkpointer->is_pinned;
    int64_t commits = checkpointer->commits;
    checkpointer->is_wanted = false;
    g_mutex_unlock(&checkpointer->mutex);

    int pages = 0, copied = 0;
    bool is_synced = (checkpointer->spool < 0 || fdatasync(checkpointer->spool) == 0) &&
                     fdatasync(checkpointer->wal) == 0;
    int failure = is_synced ? 0 : errno;
    int status = copies && !failure ? checkpoint(checkpointer, &pages, &copied) : SQLITE_OK;
    /* SQLite syncs the log only when it has caught up, and would then have all of it to do. */
    if (copies && !failure && fdatasync(checkpointer->log) != 0)
        failure = errno;

    g_mutex_lock(&checkpointer->mutex);
    checkpointer->sync_errno = checkpointer->sync_errno ?: failure;
    checkpointer->synced_commits = commits;
    if (!copies)
        return;
    checkpointer->tried_commits = commits;
    checkpointer->is_failing = status != SQLITE_OK;
    checkpointer->is_pinned = !checkpointer->is_failing && copied < pages;
    if (!checkpointer->is_failing && copied * checkpointer->page_bytes <= checkpointer->wal_bytes)
        checkpointer->copied_bytes = copied * checkpointer->page_bytes;
    g_cond_broadcast(&checkpointer->changed);
}

static gpointer run(gpointer data)
{
    struct checkpointer *checkpointer = data;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&checkpointer->mutex);
    for (;;) {
        gint64 due_us = g_get_monotonic_time() + SYNC_EVERY_US;
        while (!checkpointer->stopping && !checkpointer->is_wanted &&
               g_cond_wait_until(&checkpointer->changed, &checkpointer->mutex, due_us))
            ;
        if (checkpointer->stopping)
            return NULL;
        if (checkpointer->commits > checkpointer->synced_commits || checkpointer->is_pinned)
            do_round(checkpointer);
    }
}

/* A connection finds the WAL by its name when it first reads, and later that may be gone. */
static void connect_to(struct database *database, struct database *writer)
{
    database_open(database, writer->path, SQLITE_OPEN_READWRITE);
    database_script(database, "PRAGMA synchronous = NORMAL; PRAGMA schema_version");
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    if (!writer->failure)
        database_check(database, &writer->failure);
}

struct checkpointer *checkpointer_new(struct database *writer, int log, int wal, int spool)
{
    struct checkpointer *checkpointer = g_new(struct checkpointer, 1);
    *checkpointer =
        (struct checkpointer){writer, .log = log, .wal = wal, .spool = spool,
                              .page_bytes = database_number(writer, "PRAGMA page_size")};
    g_mutex_init(&checkpointer->mutex);
    g_cond_init(&checkpointer->changed);
    connect_to(&checkpointer->database, writer);
    connect_to(&checkpointer->guard, writer);
    g_autofree char *limit = g_strdup_printf("PRAGMA journal_size_limit = %d", 2 * RESTART_BYTES);
    database_script(writer, limit);
    /* This takes the place of SQLite's own checkpoints. */
    sqlite3_wal_hook(writer->handle, on_commit, checkpointer);
    checkpointer->thread = g_thread_new("oplog-sync", run, checkpointer);
    return checkpointer;
}

int checkpointer_free(struct checkpointer *checkpointer)
{
    sqlite3_wal_hook(checkpointer->writer->handle, NULL, NULL);
    g_mutex_lock(&checkpointer->mutex);
    checkpointer->stopping = true;
    g_cond_broadcast(&checkpointer->changed);
    g_mutex_unlock(&checkpointer->mutex);
    g_thread_join(checkpointer->thread);
    database_close(&checkpointer->database);
    database_close(&checkpointer->guard);
    g_mutex_clear(&checkpointer->mutex);
    g_cond_clear(&checkpointer->changed);
    int failure = checkpointer->sync_errno;
    g_free(checkpointer);
    return failure;
}

bool checkpointer_wait(struct checkpointer *checkpointer)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&checkpointer->mutex);
    gint64 now_us = g_get_monotonic_time();
    if (checkpointer->tried_commits == checkpointer->commits ||
        now_us >= checkpointer->wait_until_us)
        return false;
    g_cond_wait_until(&checkpointer->changed, &checkpointer->mutex,
                      MIN(now_us + MOMENT_US, checkpointer->wait_until_us));
    return true;
}

struct wal_state checkpointer_state(struct checkpointer *checkpointer)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&checkpointer->mutex);
    return (struct wal_state){checkpointer->wal_bytes - checkpointer->copied_bytes,
                              checkpointer->is_pinned, checkpointer->sync_errno,
                              checkpointer->commits, checkpointer->synced_commits};
}
