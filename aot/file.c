#include "aot/file.h"

#include "base/text.h"

#include <stdlib.h>
#include <sys/stat.h>

/* A file that has no line of the JVM's in so much of its start is foreign. */
enum { HEAD_BYTES = 8 << 20, ROTATED_FILES = 5 };

#define PARENT_MAGIC "0xcafea07c"

/* A line's own text may start with a bracket too, but then no space follows the closing one. */
static char *past_decorations(char *line)
{
    char *at = line;
    while (*at == '[' && at[1 + strcspn(at + 1, "[]")] == ']')
        at += 2 + strcspn(at + 1, "[]");
    return at != line && *at == ' ' ? at + 1 : line;
}

char *aot_lines_next(struct aot_lines *lines)
{
    ssize_t length = getline(&lines->buffer, &lines->capacity, lines->stream);
    if (length <= 0)
        return NULL;
    char *line = lines->buffer;
    if ((lines->is_cut = line[length - 1] != '\n'))
        return NULL;
    line[length - 1 - (length > 1 && line[length - 2] == '\r')] = '\0';
    return past_decorations(aot_after(line, BYTE_ORDER_MARK) ?: line);
}

void aot_lines_clear(struct aot_lines *lines)
{
    if (lines->stream)
        fclose(lines->stream);
    free(lines->buffer);
}

/* Only the child resolves entries ahead of time, and it does so before it archives any. */
static void tell_kind(struct aot_lines *lines, struct aot_file *file)
{
    for (char *line; (line = aot_lines_next(lines));) {
        if (aot_after(line, "Static CDS archive map") || aot_after(line, "AOT cache map"))
            file->kind = AOT_MAP;
        if (aot_after(line, "- magic: ")) {
            file->kind = strstr(line, PARENT_MAGIC) ? AOT_PARENT_MAP : AOT_MAP;
            return;
        }
        bool resolves = aot_after(line, "Resolved ") && strstr(line, "] ");
        if (resolves || aot_after(line, "Archiving CP entries for ") ||
            strstr(line, " CP entry [")) {
            file->kind = resolves ? AOT_TRAINING_LOG : AOT_PARENT_LOG;
            return;
        }
        if (file->kind == AOT_FOREIGN && line[0] != ' ' && strstr(line, " source: ") &&
            strstr(line, " source: ") == strchr(line, ' ')) {
            file->kind = AOT_PRODUCTION_LOG;
            file->is_piece = !aot_after(line, "java.lang.Object ");
        }
    }
}

struct aot_file aot_file_at(const char *path)
{
    struct aot_file file = {g_intern_string(path), .kind = AOT_FOREIGN};
    FILE *stream = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    if (!stream)
        return file;
    g_autofree char *head = g_malloc(HEAD_BYTES);
    size_t size = fread(head, 1, HEAD_BYTES, stream);
    fclose(stream);
    g_auto(AotLines) lines = {.stream = size ? fmemopen(head, size, "r") : NULL};
    if (lines.stream)
        tell_kind(&lines, &file);
    file.is_piece &= file.kind == AOT_PRODUCTION_LOG;
    return file;
}

bool aot_file_is_same(const struct aot_file *a, const struct aot_file *b)
{
    struct stat x, y;
    return a->path == b->path || (stat(a->path, &x) == 0 && stat(b->path, &y) == 0 &&
                                  x.st_dev == y.st_dev && x.st_ino == y.st_ino);
}

/* The JVM renames what earlier runs have left too, so of those that fit, the newest is taken. */
void aot_file_add_rotated(const struct aot_file *file, GArray *files)
{
    enum aot_file_kind wanted = file->kind == AOT_MAP            ? AOT_PARENT_MAP
                                : file->kind == AOT_TRAINING_LOG ? AOT_PARENT_LOG
                                                                 : AOT_PRODUCTION_LOG;
    if (wanted == AOT_PRODUCTION_LOG && !file->is_piece)
        return;
    struct aot_file newest = {.kind = AOT_FOREIGN};
    struct stat status;
    time_t latest = 0;
    for (int i = 0; i < ROTATED_FILES; i++) {
        g_autofree char *path = g_strdup_printf("%s.%d", file->path, i);
        struct aot_file other = aot_file_at(path);
        if (other.kind != wanted || stat(path, &status) != 0)
            continue;
        if (other.is_piece) {
            g_array_append_val(files, other);
        } else if (!newest.path || status.st_mtime >= latest) {
            newest = other;
            latest = status.st_mtime;
        }
    }
    if (newest.path)
        g_array_append_val(files, newest);
}
