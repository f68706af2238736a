#include "indexer/annotate.h"

#include "base/cli.h"
#include "base/fd.h"
#include "base/text.h"
#include "indexer/lines.h"
#include "indexer/resolve.h"
#include "indexer/stack_trace.h"
#include "indexer/unescape.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>

enum { MAX_STACK_TRACE_BYTES = 256 << 20 };

static void print_line(const char *format, ...) G_GNUC_PRINTF(1, 2);
static void print_line(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_autoptr(GString) spaced = g_string_new(text);
    g_string_replace(spaced, "\t", "    ", 0);
    g_autofree char *safe = text_for_terminal(spaced->str);
    puts(safe);
}

/* False if the log has nothing to show. */
static bool print_source(struct log_index *index, const struct frame *frame)
{
    g_autoptr(GArray) files = resolve_frame(index, frame);
    if (!files->len)
        return false;
    g_autofree char *paths = resolve_list_paths(files);
    int64_t file = g_array_index(files, struct source_file, 0).id;
    g_autofree char *text = log_index_line(index, file, frame->line);
    if (files->len > 1)
        print_line("%12s | ambiguous: it may be in %s", "?", paths);
    else if (!text && log_index_is_partial(index, file))
        print_line("%12s | not kept from %s; name that jar after the log", "?", paths);
    else if (!text)
        print_line("%12s | past the end of %s", "?", paths);
    else
        print_line("%12" PRId64 " | %s", frame->line, g_strstrip(text));
    return true;
}

static void print_stack_trace(struct log_index *index, const GArray *stack_trace)
{
    bool any_source = false;
    for (guint i = 0; i < stack_trace->len; i++) {
        const struct stack_trace_line *line =
            &g_array_index(stack_trace, struct stack_trace_line, i);
        g_autofree char *hidden = line->is_hidden ? frame_text(&line->frame) : NULL;
        print_line("%s%s%s%s", line->text, line->is_site ? "  <- site" : "", hidden ? ": " : "",
                   hidden ?: "");
        if (line->frame.line > 0)
            any_source |= print_source(index, &line->frame);
    }
    if (!any_source)
        cli_say("the log has no source for these frames; add some with oplog-index LOG PATH");
}

static bool has_frame(const GArray *stack_trace)
{
    for (guint i = 0; i < stack_trace->len; i++)
        if (g_array_index(stack_trace, struct stack_trace_line, i).frame.class_name)
            return true;
    return false;
}

bool annotate_stack_trace(struct log_index *index, const char *path, GError **error)
{
    bool piped = g_str_equal(path, "-"), replaced;
    const char *name = piped ? "standard input" : path;
    auto_close int fd = piped ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    g_autoptr(GString) bytes = fd < 0 ? NULL : lines_read(fd, MAX_STACK_TRACE_BYTES);
    if (!bytes)
        return fail_errno(error, "cannot read %s", name);
    g_autofree char *text = lines_decode(bytes, &replaced);
    g_autofree char *plain = unescape_stack_trace(text);
    g_autoptr(GPtrArray) lines = lines_split(plain);
    g_auto(GStrv) prefixes = log_index_skipped_prefixes(index);
    g_autoptr(GArray) stack_trace =
        stack_trace_parse((char **)lines->pdata, (const char *const *)prefixes);
    if (!has_frame(stack_trace))
        return fail(error, "%s holds no frame such as 'at app.Demo.main(Demo.java:12)'%s", name,
                    replaced ? ", and is not UTF-8; save it as that" : "");
    if (replaced)
        cli_say("%s is not all UTF-8: its other bytes are shown as \ufffd", name);
    print_stack_trace(index, stack_trace);
    return true;
}
