#include "reports/analyzer/differences.h"

#include "base/cli.h"
#include "base/text.h"
#include "reports/analyzer/event.h"
#include "reports/analyzer/excess.h"
#include "reports/common/json.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { EPSILONS = 3 };
static const double epsilons[EPSILONS] = {1e-3, 1e-6, 1e-12};
static const char *const epsilon_names[EPSILONS] = {"0.001", "1.0E-6", "1.0E-12"}; /* as in Java */

/* A line of source, and the first difference in its ops at each epsilon. */
struct line {
    const char *text;
    struct excess excesses[EPSILONS];
};

struct reports {
    const char *folder;
    struct loaded_run *const *runs;
    struct event_writer *events[RUNS];
    GHashTable *lines;              /* by text */
    GPtrArray *differing[EPSILONS]; /* the lines, in the order in which they came to differ */
};

/* Returns whether it is a line's first difference at some epsilon. */
static bool search_pair(struct reports *reports, const struct op *const pair[RUNS],
                        int64_t *unknown)
{
    const char *text = event_writer_line(reports->events[A], pair[A]);
    struct line *line = g_hash_table_lookup(reports->lines, text);
    if (!line)
        g_hash_table_insert(reports->lines, (gpointer)text,
                            line = g_memdup2(&(struct line){.text = text}, sizeof *line));
    *unknown += excess_find(reports->runs, pair, EPSILONS, epsilons, line->excesses);
    bool is_first = false;
    for (int e = 0; e < EPSILONS; e++) {
        if (line->excesses[e].arrays.ops[A] != pair[A])
            continue;
        g_ptr_array_add(reports->differing[e], line);
        is_first = true;
    }
    return is_first;
}

/* Adds the ops that the differences refer to. */
static int64_t find_differences(struct reports *reports, const GArray *rows, GPtrArray *ops)
{
    int64_t unknown = 0;
    for (guint i = 0; i < rows->len; i++) {
        const int64_t *ids = g_array_index(rows, struct row, i).ids;
        g_autoptr(Op) a = log_reader_op(reports->runs[A]->reader, ids[A]);
        g_autoptr(Op) b = log_reader_op(reports->runs[B]->reader, ids[B]);
        if (a && b && search_pair(reports, (const struct op *[]){a, b}, &unknown)) {
            g_ptr_array_add(ops, g_steal_pointer(&a));
            g_ptr_array_add(ops, g_steal_pointer(&b));
        }
    }
    return unknown;
}

static void add_value(struct json *out, const char *name, const struct loaded_run *logged,
                      const struct array *array, int64_t element)
{
    g_autoptr(GString) text = g_string_new(NULL);
    struct elements elements;
    g_autofree void *values =
        element == OTHER_SHAPE ? NULL : log_reader_values(logged->reader, array, &elements);
    if (values) {
        event_append_element(text, &elements, element);
    } else if (array && array->layout) {
        g_string_assign(text, array->layout->dtype->name);
        layout_append_list(text, array->layout->shape, array->layout->rank);
    } else {
        g_string_assign(text, "none");
    }
    text_append_json(json_member(out, name), text->str, (gssize)text->len);
}

static void add_event(struct json *out, const char *name, FILE *file, struct event_writer *events,
                      const struct op *op)
{
    json_member(out, name);
    json_flush(out, file);
    event_writer_write(events, file, op);
}

static void add_difference(struct json *out, const struct reports *reports, FILE *file,
                           const struct excess *excess)
{
    const struct finding *arrays = &excess->arrays;
    json_begin_object(out, NULL);
    json_add_text(out, "differenceType", side_name(arrays->slots[A].side));
    json_add_integer(out, "opDifference", arrays->slots[A].position);
    for (int run = A; run < RUNS; run++)
        add_value(out, run == A ? "differenceValue1" : "differenceValue2", reports->runs[run],
                  finding_array(arrays, run), excess->element);
    json_add_integer(out, "earliestEventTime", MIN(arrays->ops[A]->id, arrays->ops[B]->id));
    for (int run = A; run < RUNS; run++) {
        json_newline(out);
        add_event(out, run == A ? "opLog1" : "opLog2", file, reports->events[run],
                  arrays->ops[run]);
    }
    json_end(out);
}

static void write_all(struct json *out, const struct reports *reports, FILE *file, int epsilon)
{
    json_begin_object(out, NULL);
    for (guint i = 0; i < reports->differing[epsilon]->len; i++) {
        const struct line *line = reports->differing[epsilon]->pdata[i];
        if (i)
            json_newline(out);
        json_key(out, line->text);
        json_newline(out);
        add_difference(out, reports, file, &line->excesses[epsilon]);
    }
    json_end(out);
}

static void write_earliest(struct json *out, const struct reports *reports, FILE *file, int epsilon)
{
    const GPtrArray *lines = reports->differing[epsilon];
    if (lines->len)
        add_difference(out, reports, file, &((struct line *)lines->pdata[0])->excesses[epsilon]);
    else
        json_add_null(out, NULL);
}

static void write_in_order(struct json *out, const struct reports *reports, FILE *file, int run)
{
    const struct loaded_run *logged = reports->runs[run];
    g_autoptr(EventWriter) events = event_writer_new(logged->reader, EVENT_IN_ORDER);
    json_begin_array(out, NULL);
    log_reader_scan(logged->reader, 0, INT64_MAX);
    for (int64_t i = 0; !ferror(file); i++) {
        g_autoptr(Op) op = log_reader_next(logged->reader);
        if (!op)
            break;
        if (i)
            json_newline(out);
        add_event(out, NULL, file, events, op);
    }
    json_end(out);
}

static bool write_file(const struct reports *reports, const char *stem, const char *rest,
                       void (*write)(struct json *out, const struct reports *reports, FILE *file,
                                     int which),
                       int which, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/%s_%s.json", reports->folder, stem, rest);
    /* A new file, so that it is private and no link is followed. */
    FILE *file = unlink(path) == 0 || errno == ENOENT ? fopen(path, "wxe") : NULL;
    if (!file)
        return fail(error, "cannot write %s: %s; give --reports another folder", path,
                    g_strerror(errno));
    g_autoptr(Json) out = json_new();
    write(out, reports, file, which);
    json_flush(out, file);
    bool written = fputc('\n', file) != EOF && !ferror(file);
    return (fclose(file) == 0 && written) || fail_errno(error, "cannot write %s", path);
}

static bool write_files(const struct reports *reports, GError **error)
{
    if (g_mkdir_with_parents(reports->folder, ACCESSPERMS) != 0)
        return fail_errno(error, "cannot make the folder %s for --reports", reports->folder);
    for (int e = 0; e < EPSILONS; e++)
        if (!write_file(reports, "comparison_report", epsilon_names[e], write_all, e, error) ||
            !write_file(reports, "earliest_difference", epsilon_names[e], write_earliest, e, error))
            return false;
    for (int run = A; run < RUNS; run++)
        if (!write_file(reports, run == A ? "first" : "second", "in_order", write_in_order, run,
                        error) ||
            !log_reader_check(reports->runs[run]->reader, error))
            return false;
    return true;
}

bool differences_write(const char *folder, const struct comparison *comparison, GError **error)
{
    struct loaded_run *const *runs = comparison->runs;
    g_autoptr(EventWriter) a = event_writer_new(runs[A]->reader, EVENT_IN_DIFFERENCE);
    g_autoptr(EventWriter) b = event_writer_new(runs[B]->reader, EVENT_IN_DIFFERENCE);
    g_autoptr(GHashTable) lines = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    struct reports reports = {.folder = folder, .runs = runs, .events = {a, b}, .lines = lines};
    for (int e = 0; e < EPSILONS; e++)
        reports.differing[e] = g_ptr_array_new();
    g_autoptr(GPtrArray) ops = g_ptr_array_new_with_free_func((GDestroyNotify)op_free);
    int64_t unknown = find_differences(&reports, comparison->overview->rows, ops);
    bool written = write_files(&reports, error);
    for (int e = 0; e < EPSILONS; e++)
        g_ptr_array_unref(reports.differing[e]);
    if (!written)
        return false;
    cli_say("the Log Analyzer's reports are in %s",
            g_str_equal(folder, ".") ? "this folder" : folder);
    cli_say_count(runs[A]->ops + runs[B]->ops - 2 * comparison->judgement.pairs, "op",
                  "with no partner, which the reports of differences cannot show");
    cli_say_count(unknown, "array", "not compared for the reports, since values were not kept");
    return true;
}
