#include "base/cli.h"
#include "reports/common/json.h"
#include "reports/export/export.h"

#include <inttypes.h>
#include <stdio.h>

static char *qualified_class(const struct source_line *line)
{
    return g_strconcat(line->package, *line->package ? "." : "", line->class_name, NULL);
}

static void add_line(struct json *out, const struct source_line *line)
{
    char number[sizeof "-9223372036854775808"];
    snprintf(number, sizeof number, "%" PRId64, line->number);
    json_newline(out);
    json_begin_object(out, number);
    json_add_text(out, "packageName", line->package);
    json_add_text(out, "className", line->class_name);
    json_add_integer(out, "lineNumber", line->number);
    json_add_text(out, "line", line->text);
    json_add_text(out, "fileName", line->path);
    json_add_text(out, "lastUpdated", line->modified);
    json_end(out);
}

/* Files of one class come in a row. All but the first add their path, to keep the keys unique. */
static void open_file(struct json *out, const struct source_line *line, GString *last_class)
{
    g_autofree char *class_name = qualified_class(line);
    g_autofree char *key = g_str_equal(class_name, last_class->str)
                               ? g_strdup_printf("%s (%s)", class_name, line->path)
                               : g_strdup(class_name);
    json_newline(out);
    json_begin_object(out, key);
    g_string_assign(last_class, class_name);
}

bool export_index(const struct export_request *request, GError **error)
{
    if (!export_redirect(request, error))
        return false;
    g_autoptr(Json) out = json_new_object();
    g_autoptr(GString) last_class = g_string_new(NULL);
    g_autofree char *path = NULL;
    int64_t partial = 0;
    json_begin_object(out, "index");
    for (struct source_line line;
         !ferror(stdout) && log_reader_next_source(request->reader, &line);) {
        if (g_strcmp0(path, line.path) != 0) {
            if (path)
                json_end(out);
            open_file(out, &line, last_class);
            g_free(path);
            path = g_strdup(line.path);
            partial += log_reader_source_is_partial(request->reader, path);
        }
        add_line(out, &line);
        json_spill(out);
    }
    if (!log_reader_check(request->reader, error))
        return false;
    json_print(out);
    if (!path)
        cli_say("%s holds no sources; add them with oplog-index", log_reader_path(request->reader));
    cli_say_count(partial, "file",
                  "with only the lines that stacks name; oplog-index LOG JAR adds the rest");
    return cli_flush(error);
}
