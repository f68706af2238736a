#include "store/identify.h"

#include "store/database.h"
#include "store/log_file.h"

#include <sys/fsuid.h>
#include <sys/stat.h>

/* A log's FILE-shm is not opened: closing it would drop the locks of this process's readers. */
bool log_is_at(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || log_part_is_at(path))
        return false;
    struct database database = {0};
    database_open_to_read(&database, path);
    bool is_log = database_number(&database, "PRAGMA application_id") == LOG_APPLICATION_ID;
    database_close(&database);
    return is_log;
}

bool log_part_is_at(const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    for (size_t i = 1; real && i < LOG_PARTS; i++) {
        if (!g_str_has_suffix(real, log_parts[i]))
            continue;
        g_autofree char *log = g_strndup(real, strlen(real) - strlen(log_parts[i]));
        return log_is_at(log);
    }
    return false;
}

bool log_is_own(const char *path)
{
    for (size_t i = 0; i < LOG_PARTS; i++) {
        g_autofree char *part = g_strconcat(path, log_parts[i], NULL);
        struct stat status;
        if (lstat(part, &status) == 0 &&
            (!S_ISREG(status.st_mode) || status.st_uid != (uid_t)setfsuid(-1)))
            return false;
    }
    return log_is_at(path);
}
