#include "reports/common/json.h"
#include "reports/shell/commands.h"
#include "reports/shell/render/table.h"
#include "store/read/query.h"

#include "base/text.h"

#include <string.h>

enum { SHOWN_BYTES = 32 }; /* of a blob, outside JSON */

static void append_hex(GString *out, const struct value *value, size_t most)
{
    for (size_t i = 0; i < MIN(value->size, most); i++)
        g_string_append_printf(out, "%02x", (guint8)value->bytes[i]);
}

static void add_member(struct json *out, const char *name, const struct value *value)
{
    GString *text = json_member(out, name);
    if (value->type == VALUE_INTEGER) {
        text_append_integer(text, value->integer);
    } else if (value->type == VALUE_REAL) {
        number_append_json(text, value->real);
    } else if (value->type == VALUE_BLOB) {
        append_hex(g_string_append_c(text, '"'), value, SIZE_MAX);
        g_string_append_c(text, '"');
    } else {
        text_append_json(text, value->bytes, (gssize)value->size);
    }
}

static void add_cell(struct table *table, const struct value *value)
{
    GString *text = g_string_new(value->type == VALUE_NULL ? "NULL" : "");
    if (value->type == VALUE_INTEGER) {
        text_append_integer(text, value->integer);
    } else if (value->type == VALUE_REAL) {
        number_append_text(text, value->real, dtype_named("float64"));
    } else if (value->type == VALUE_BLOB) {
        append_hex(g_string_append(text, "x'"), value, SHOWN_BYTES);
        g_string_append_printf(text, value->size > SHOWN_BYTES ? "...' (%zu bytes)" : "'",
                               value->size);
    }
    for (size_t i = 0; value->type == VALUE_TEXT && i < value->size; i++)
        if (value->bytes[i])
            g_string_append_c(text, value->bytes[i]);
        else
            g_string_append(text, "\\u0000");
    table_take(table, value->type == VALUE_NULL ? STYLE_KIND : STYLE_PLAIN,
               g_string_free(text, FALSE));
}

static void print_as_json(struct query *query, GError **error)
{
    const char *const *columns = query_columns(query);
    g_autoptr(Json) out = json_new_array();
    while (query_next(query, error)) {
        json_begin_object(out, NULL);
        for (int i = 0; columns[i]; i++) {
            struct value value = query_value(query, i);
            add_member(out, columns[i], &value);
        }
        json_end(out);
        json_spill(out);
    }
    if (!*error)
        json_print(out);
}

static void print_as_text(struct query *query, GError **error)
{
    const char *const *columns = query_columns(query);
    g_autoptr(Table) table = table_new(0, columns);
    while (query_next(query, error)) {
        for (int i = 0; columns[i]; i++) {
            struct value value = query_value(query, i);
            add_cell(table, &value);
        }
    }
}

/* No statement starts with a quote, so there it is one that a shell's user puts in from habit. */
static char *unquote(const char *text)
{
    return (text[0] && strchr("'\"", text[0]) ? g_shell_unquote(text, NULL) : NULL)
               ?: g_strdup(text);
}

static bool sql(struct request *request, GError **error)
{
    g_autofree char *text = unquote(request->operands[0]);
    g_autoptr(Query) query = query_new(request->reader, text, error);
    if (query)
        (request->json ? print_as_json : print_as_text)(query, error);
    return !*error;
}

const struct command command_sql = {
    .name = "sql",
    .operands = "QUERY",
    .summary = "Run a read-only query",
    .details = "The rest of the line is one SQLite statement. The views OpLogEvent and\n"
               "SourceCodeLine never change; ls tables lists them and the tables behind them.\n",
    .examples = "sql SELECT opName, count(*) FROM OpLogEvent GROUP BY 1 ORDER BY 2 DESC\n",
    .reads_log = true,
    .verbatim = true,
    .run = sql,
};
