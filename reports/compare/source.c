#include "reports/compare/source.h"

#include <string.h>

static bool in_same_file(const struct frame *a, const struct frame *b)
{
    const char *dot = strrchr(a->class_name, '.');
    size_t package = dot ? dot + 1 - a->class_name : 0;
    return a->file == b->file && strncmp(a->class_name, b->class_name, package) == 0 &&
           !strchr(b->class_name + package, '.');
}

enum { NOT_KNOWN = -1 };

static int64_t count_lines(struct log_reader *reader, const struct frame *frame, const char *text)
{
    const char *path = log_reader_source_path(reader, frame);
    if (path && log_reader_source_is_partial(reader, path))
        return NOT_KNOWN;
    int64_t count = 0, line = 1;
    for (char *other; (other = log_reader_bare_source(reader, frame, line++)); g_free(other))
        count += g_str_equal(other, text);
    return count;
}

/* Whether a line that its own log has is known to occur more or less often in the other. */
static bool count_differs(int64_t own, int64_t other)
{
    return other != NOT_KNOWN && (own == NOT_KNOWN ? other == 0 : own != other);
}

bool source_differs(const struct comparison *comparison, const struct finding *finding,
                    frame_chooser *choose)
{
    const struct frame *a = finding->ops[A] ? choose(finding->ops[A]->stack) : NULL;
    const struct frame *b = finding->ops[B] ? choose(finding->ops[B]->stack) : NULL;
    if (!a || !b || !in_same_file(a, b))
        return false;
    struct log_reader *a_log = comparison->runs[A]->reader, *b_log = comparison->runs[B]->reader;
    g_autofree char *a_text = log_reader_bare_source(a_log, a, a->line);
    g_autofree char *b_text = log_reader_bare_source(b_log, b, b->line);
    if (!a_text || !b_text || g_str_equal(a_text, b_text))
        return false;
    int64_t a_in_a = count_lines(a_log, a, a_text), b_in_b = count_lines(b_log, b, b_text);
    if (a_in_a == NOT_KNOWN && b_in_b == NOT_KNOWN)
        return a->line == b->line;
    /* Runs of the same source can take different branches. */
    return count_differs(a_in_a, count_lines(b_log, b, a_text)) ||
           count_differs(b_in_b, count_lines(a_log, a, b_text));
}
