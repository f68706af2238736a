#include "reports/compare/html.h"

#include "reports/compare/html_data.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char markup[] =
#include "reports/compare/page/page.html.inc"
    ;
static const char style[] =
#include "reports/compare/page/page.css.inc"
    ;
static const char script[] =
#include "reports/compare/page/page.js.inc"
    ;

/* The page holds what the logs hold, and is as private. */
enum { PAGE_MODE = S_IRUSR | S_IWUSR };

struct html_file {
    char *path;
    FILE *stream;
    bool created, written;
};

struct html_file *html_file_open(const char *path, GError **error)
{
    if (log_is_at(path)) {
        error_set(error, "%s is a log; give --html another name", path);
        return NULL;
    }
    bool created = !g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, PAGE_MODE);
    FILE *stream = fd < 0 ? NULL : fdopen(fd, "w");
    if (!stream) {
        error_set(error, "cannot write %s: %s; give --html another name", path, g_strerror(errno));
        return NULL;
    }
    struct html_file *file = g_new(struct html_file, 1);
    *file = (struct html_file){g_strdup(path), stream, created};
    return file;
}

void html_file_free(struct html_file *file)
{
    fclose(file->stream);
    if (file->created && !file->written)
        unlink(file->path);
    g_free(file->path);
    g_free(file);
}

/* A Content-Security-Policy names the inline text that may run by its SHA-256, in base 64. */
static char *policy_hash(const char *text)
{
    guint8 digest[256 / CHAR_BIT];
    gsize size = sizeof digest;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)text, -1);
    g_checksum_get_digest(checksum, digest, &size);
    return g_base64_encode(digest, size);
}

/* With no "<" in it, nothing in the data can end its script element. */
static void write_data(FILE *stream, const char *json)
{
    for (const char *bracket; (bracket = strchr(json, '<')); json = bracket + 1) {
        fwrite(json, 1, bracket - json, stream);
        fputs("\\u003c", stream);
    }
    fputs(json, stream);
}

static void write_page(FILE *stream, const char *json)
{
    g_autofree char *style_hash = policy_hash(style);
    g_autofree char *script_hash = policy_hash(script);
    g_autoptr(GString) page = g_string_new(markup);
    g_string_replace(page, "{{style hash}}", style_hash, 1);
    g_string_replace(page, "{{script hash}}", script_hash, 1);
    g_string_replace(page, "{{style}}", style, 1);
    g_string_replace(page, "{{script}}", script, 1);
    g_auto(GStrv) halves = g_strsplit(page->str, "{{data}}", 2);
    fputs(halves[0], stream);
    write_data(stream, json);
    fputs(halves[1], stream);
}

/* A pipe or a device is written as it is. */
static bool empty_if_regular(int fd)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return false;
    if (!S_ISREG(status.st_mode))
        return true;
    /* Some file systems have no modes, and that is no reason to go without the page. */
    fchmod(fd, PAGE_MODE);
    return ftruncate(fd, 0) == 0;
}

bool html_file_write(struct html_file *file, const struct comparison *comparison, GError **error)
{
    g_autofree char *json = html_data(comparison);
    for (int run = A; run < RUNS; run++)
        if (!log_reader_check(comparison->traces[run]->reader, error))
            return false;
    if (empty_if_regular(fileno(file->stream))) {
        write_page(file->stream, json);
        file->written = fflush(file->stream) == 0 && !ferror(file->stream);
    }
    return file->written || fail_errno(error, "cannot write %s", file->path);
}
