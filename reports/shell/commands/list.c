/* The command list: source, with the ops that each line ran. */
#include "base/cli.h"
#include "base/text.h"
#include "reports/common/json.h"
#include "reports/shell/commands.h"
#include "reports/shell/filters.h"
#include "reports/shell/interrupt.h"
#include "reports/shell/render/show.h"
#include "reports/shell/spelling.h"

#include <inttypes.h>
#include <string.h>

enum { SHOWN_ROWS = 12, TAB_STOP = 4, GUTTER = 7 };

/* The ops of one name and shapes that ran under a line. */
struct entry {
    int64_t line;
    const char *arrays; /* interned */
    struct total total;
};

struct source_listing {
    const struct request *request;
    const char *title; /* its path among the log's sources, or else in its package */
    GArray *text;      /* of struct numbered_line */
    bool is_partial;   /* the log has only the lines that stacks name */
    GArray *entries;   /* by line, and then by their first ops */
    struct json *out;
};

static bool path_matches(const char *path, const char *file)
{
    g_autofree char *end = g_strconcat("/", file, NULL);
    return g_str_equal(path, file) || g_str_has_suffix(path, end);
}

static const char *title_of(struct log_reader *reader, const struct frame *frame)
{
    g_autofree char *name = frame_path(frame);
    return log_reader_source_path(reader, frame) ?: g_intern_string(name);
}

/* The one file that the user may have meant. Those that ran ops come before those that did not. */
static const char *choose_file(struct log_reader *reader, const char *file, const GArray *tallies,
                               GError **error)
{
    struct line_range anywhere = {(char *)file, 0, INT64_MAX};
    g_autoptr(GPtrArray) paths = log_reader_source_paths(reader);
    g_autoptr(GPtrArray) titles = g_ptr_array_new();
    for (guint i = 0; i < tallies->len; i++) {
        const struct stack *stack = g_array_index(tallies, struct total, i).first.stack;
        for (int depth = 0; stack_frame(stack, depth); depth++) {
            const struct frame *frame = stack_frame(stack, depth);
            const char *title = frame->file && frame->line > 0 ? title_of(reader, frame) : NULL;
            if (title && (line_range_holds(&anywhere, frame) || path_matches(title, file)) &&
                !g_ptr_array_find(titles, title, NULL))
                g_ptr_array_add(titles, (gpointer)title);
        }
    }
    for (guint i = 0, ran = titles->len; i < paths->len; i++) {
        if (g_str_equal(paths->pdata[i], file))
            return paths->pdata[i];
        if (!ran && path_matches(paths->pdata[i], file))
            g_ptr_array_add(titles, paths->pdata[i]);
    }
    if (titles->len == 1)
        return titles->pdata[0];
    g_autoptr(GPtrArray) names = scan_words(reader, WORDS_FILES);
    g_autofree char *advice = spelling_advice(file, names, "ls lines and ls sites name some");
    if (titles->len)
        error_set(error, "%s may be %s or %s; give more of its path", file,
                  (char *)titles->pdata[0], (char *)titles->pdata[1]);
    else
        error_set(error, "no stack and no source in the log has a file %s; %s", file, advice);
    return NULL;
}

static void add_entry(GArray *entries, GHashTable *indexes, const struct entry *entry)
{
    g_autofree char *key =
        g_strdup_printf("%" PRId64 " %s %s", entry->line, entry->total.first.name, entry->arrays);
    guint index = GPOINTER_TO_UINT(g_hash_table_lookup(indexes, key));
    if (index)
        total_add(&g_array_index(entries, struct entry, index - 1).total, &entry->total);
    else
        g_hash_table_insert(indexes, g_steal_pointer(&key),
                            GUINT_TO_POINTER(g_array_append_vals(entries, entry, 1)->len));
}

static gint by_line(gconstpointer a, gconstpointer b)
{
    int64_t x = ((const struct entry *)a)->line, y = ((const struct entry *)b)->line;
    return (x > y) - (x < y);
}

/* An op counts under every line of the file that is on its stack, and once under each. */
static GArray *find_entries(struct log_reader *reader, const GArray *tallies, const char *title)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(struct entry));
    g_autoptr(GHashTable) indexes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < tallies->len; i++) {
        const struct total *total = &g_array_index(tallies, struct total, i);
        g_autoptr(Op) op = log_reader_op(reader, total->first.id);
        g_autofree char *arrays = op ? show_arrays(op) : NULL;
        g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
        for (int depth = 0; op && stack_frame(op->stack, depth); depth++) {
            const struct frame *frame = stack_frame(op->stack, depth);
            if (frame->line > 0 && title_of(reader, frame) == title &&
                g_hash_table_add(lines, GSIZE_TO_POINTER(frame->line)))
                add_entry(entries, indexes,
                          &(struct entry){frame->line, g_intern_string(arrays), *total});
        }
    }
    g_array_sort(entries, by_line);
    return entries;
}

static void add_line(const struct source_listing *listing, int64_t line, const char *text,
                     const struct entry *entries, guint count)
{
    struct json *out = listing->out;
    json_begin_object(out, NULL);
    json_add_integer(out, "line", line);
    json_add_text(out, "text", text);
    json_begin_array(out, "ops");
    for (guint i = 0; i < count; i++) {
        g_autoptr(Op) op = log_reader_op(listing->request->reader, entries[i].total.first.id);
        json_begin_object(out, NULL);
        json_add_text(out, "op", entries[i].total.first.name);
        if (op)
            show_add_shapes(out, op);
        show_add_counts(out, &entries[i].total);
        json_end(out);
    }
    json_end(out);
    json_end(out);
}

static void print_line(const struct source_listing *listing, int64_t line, const char *text,
                       const struct entry *entries, guint count)
{
    g_autoptr(GString) spaced = g_string_new(NULL);
    for (const char *at = text ?: ""; *at; at++)
        if (*at == '\t')
            g_string_append_printf(spaced, "%*s", (int)(TAB_STOP - spaced->len % TAB_STOP), "");
        else
            g_string_append_c(spaced, *at);
    terminal_print(count ? STYLE_HEADING : STYLE_PLAIN, "%*" PRId64 "%s%s", GUTTER - 2, line,
                   spaced->len ? "  " : "", spaced->str);
    terminal_newline();
    if (!count)
        return;
    guint shown = request_flag(listing->request, "verbose") ? count : MIN(count, SHOWN_ROWS);
    g_autoptr(Table) table =
        TABLE(GUTTER + (int)strspn(spaced->str, " "), "", ">", "", ">", "", "");
    struct total rest = {0};
    for (guint i = 0; i < count; i++) {
        const struct total *total = &entries[i].total;
        if (i >= shown)
            total_add(&rest, total);
        if (i >= shown && i + 1 < count)
            continue;
        total = i < shown ? total : &rest;
        table_add(table, STYLE_KIND, "↳");
        table_add_count(table, total->ops);
        table_add(table, STYLE_NAME, "%s", i < shown ? total->first.name : "others");
        table_add_time(table, total->total_ns);
        table_add(table, total->troubled ? STYLE_PROBLEM : STYLE_PLAIN, "op %" PRId64 "%s",
                  total->first.id, total->troubled ? ", not all ok" : "");
        table_add(table, STYLE_PLAIN, "%s", i < shown ? entries[i].arrays : "-v lists them");
    }
}

/* Every line that the log has the text of, or that ran ops. */
static void show_lines_of(const struct source_listing *listing, const struct line_range *line_range)
{
    const struct entry *entry = (struct entry *)listing->entries->data,
                       *end = entry + listing->entries->len;
    const struct numbered_line *text = (struct numbered_line *)listing->text->data,
                               *text_end = text + listing->text->len;
    while ((entry < end || text < text_end) && !interrupt_pending()) {
        int64_t line =
            MIN(entry < end ? entry->line : INT64_MAX, text < text_end ? text->number : INT64_MAX);
        bool has_text = text < text_end && text->number == line;
        guint count = 0;
        while (entry + count < end && entry[count].line == line)
            count++;
        if (line >= line_range->first && line <= line_range->last)
            (listing->request->json ? add_line : print_line)(
                listing, line, has_text ? text->text : NULL, entry, count);
        entry += count;
        text += has_text;
    }
}

static bool show_listing(const struct source_listing *listing, const struct line_range *line_range,
                         GError **error)
{
    if (!log_reader_check(listing->request->reader, error))
        return false;
    if (!listing->is_partial && listing->text->len && line_range->first > listing->text->len)
        return fail(error, "%s has only %u lines", listing->title, listing->text->len);
    if (listing->request->json) {
        json_add_text(listing->out, "file", listing->title);
        json_add_flag(listing->out, "partial", listing->is_partial);
        json_begin_array(listing->out, "lines");
        show_lines_of(listing, line_range);
        json_print(listing->out);
        return true;
    }
    terminal_print(STYLE_NAME, "%s", listing->title);
    terminal_newline();
    show_lines_of(listing, line_range);
    g_autofree char *log = text_for_shell(listing->request->log->path);
    if (listing->is_partial)
        cli_say("the log has only the lines of this file that stacks name; add the rest with: "
                "oplog-index %s JAR",
                log);
    else if (!listing->text->len)
        cli_say("the log lacks this file's text; add it with: oplog-index %s FOLDER", log);
    return true;
}

static bool list(struct request *request, GError **error)
{
    struct log_reader *reader = request->reader;
    if (!request->operands[0])
        return fail(error, "list takes a source file, as in: list Demo.java:10-30");
    g_auto(Filter) filter = FILTER_ALL;
    g_auto(LineRange) line_range = {0};
    if (!filters_parse(request, &filter, error) ||
        !line_range_parse(request->operands[0], &line_range, error))
        return false;
    g_autoptr(GArray) all = total_ops(reader, &FILTER_ALL);
    const char *title = choose_file(reader, line_range.file, all, error);
    if (!title)
        return false;
    if (!filter.line_ranges)
        filter_add_line_range(&filter, &(struct line_range){g_path_get_basename(title),
                                                            line_range.first, line_range.last});
    g_autoptr(GArray) tallies = total_shapes(reader, &filter, INT64_MAX, true);
    g_autoptr(GArray) entries = find_entries(reader, tallies, title);
    g_autoptr(GArray) text = log_reader_source_lines(reader, title);
    bool is_partial = log_reader_source_is_partial(reader, title);
    g_autoptr(Json) out = json_new_object();
    return show_listing(&(struct source_listing){request, title, text, is_partial, entries, out},
                        &line_range, error);
}

const struct command command_list = {
    .name = "list",
    .operands = "FILE[:FROM-TO]",
    .summary = "Show source, and under each line the ops that it ran",
    .details = "A row has the count, name, wall time, first id and shapes of some ops. A line has\n"
               "the ops of all that it calls. FILE is a name, the end of a path, or a class.\n",
    .examples = "list Demo.java\nlist Demo.java:20-30 --op matmul\n",
    .options =
        (const struct option[]){
            {.name = "verbose",
             .letter = 'v',
             .help = "Show every row of a line, and not only the first 12"},
            {0},
        },
    .more_options = filter_options,
    .topic = TOPIC_SOURCE_FILE,
    .most_operands = 1,
    .reads_log = true,
    .run = list,
};
