#include "indexer/lines.h"

#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

char *lines_decode(const GString *bytes, bool *replaced)
{
    size_t start = g_str_has_prefix(bytes->str, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    char *text = g_utf8_make_valid(bytes->str + start, (gssize)(bytes->len - start));
    /* One byte goes, and three come. */
    *replaced = strlen(text) != bytes->len - start;
    return text;
}

GPtrArray *lines_split(char *text)
{
    GPtrArray *lines = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    while (*text) {
        g_ptr_array_add(lines, text);
        char *end = text + strcspn(text, "\r\n");
        text = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
        *end = '\0';
    }
    return lines;
}

GString *lines_read(int fd, size_t limit)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    char block[BUFSIZ];
    for (ssize_t size; (size = read(fd, block, sizeof block));) {
        if (size < 0)
            return NULL;
        if (g_string_append_len(bytes, block, size)->len > limit) {
            errno = EFBIG;
            return NULL;
        }
    }
    return g_steal_pointer(&bytes);
}
