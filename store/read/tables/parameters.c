/* The reader's parameters. */
#include "store/read/reader_internal.h"

/* False if the row is damaged. */
static bool load(struct log_reader *reader, sqlite3_stmt *row, struct parameter *parameter)
{
    *parameter = (struct parameter){.process = sqlite3_column_int64(row, 0),
                                    .first_op = sqlite3_column_int64(row, 1),
                                    .layer = database_interned(row, 2),
                                    .name = database_interned(row, 3),
                                    .is_gradient = sqlite3_column_int(row, 4),
                                    .buffer = sqlite3_column_int64(row, 6),
                                    .buffer_bytes = sqlite3_column_int64(row, 7),
                                    .start = sqlite3_column_int64(row, 8)};
    const struct layout *layout =
        log_reader_referent(reader, LAYOUTS, sqlite3_column_int64(row, 5));
    if (!layout)
        return false;
    parameter->layout = *layout;
    if (parameter_is_sound(parameter))
        return true;
    database_damaged(&reader->database, "a parameter");
    return false;
}

GArray *log_reader_parameters(struct log_reader *reader, const struct op *op,
                              const struct array *array)
{
    GArray *parameters = g_array_new(FALSE, FALSE, sizeof(struct parameter));
    if (!array->layout || !array->buffer)
        return parameters;
    struct database *database = &reader->database;
    sqlite3_stmt *row = database_query(
        database,
        "SELECT process, first_op, layer, name, gradient, layout, buffer, buffer_bytes, start"
        " FROM parameter WHERE process = ? AND first_op <= ?"
        " AND ? BETWEEN buffer AND buffer + buffer_bytes - 1 ORDER BY first_op DESC, start",
        op->thread->process->id, op->id, array->buffer + array->start);
    struct parameter parameter;
    while (database_row(database, row) && load(reader, row, &parameter)) {
        const struct parameter *latest =
            parameters->len ? &g_array_index(parameters, struct parameter, 0) : &parameter;
        /* The rest are of vectors that had this memory before. */
        if (parameter.first_op != latest->first_op || parameter.buffer != latest->buffer)
            break;
        g_array_append_val(parameters, parameter);
    }
    sqlite3_reset(row);
    return parameters;
}
