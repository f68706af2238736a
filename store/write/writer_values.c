/* The writer's contents: their summaries, and the values that the budget keeps. */
#include "store/write/writer_internal.h"

#include <math.h>

static bool is_budgeted(const struct log_writer *writer, int64_t bytes)
{
    return writer->budget && bytes > TINY_ARRAY_BYTES;
}

/* Returns their place, or 0 if they are not kept. */
static int64_t add_values(struct log_writer *writer, int64_t id, const struct elements *elements)
{
    if (is_budgeted(writer, (int64_t)elements->bytes))
        return budget_add(writer->budget, id, elements->data, (int64_t)elements->bytes);
    if (!writer->options.keep_values)
        return 0;
    writer->tiny_bytes += (int64_t)elements->bytes;
    return values_append(&writer->values, &writer->database, elements->data, elements->bytes);
}

bool log_writer_reuse(struct log_writer *writer, int64_t content, int64_t bytes)
{
    return !is_budgeted(writer, bytes) || budget_use(writer->budget, content, NO_OP) ||
           !budget_takes(writer->budget, bytes);
}

int64_t log_writer_content(struct log_writer *writer, const struct elements *elements)
{
    struct {
        struct hash hash;
        const struct dtype *dtype;
    } key = {hash_of(elements), elements->dtype};
    int64_t id;
    if (!intern_add(writer->contents, &key, sizeof key, &id)) {
        if (log_writer_reuse(writer, id, (int64_t)elements->bytes))
            return id;
        id = intern_renew(writer->contents, &key, sizeof key);
    }

    struct summary summary = summary_of(elements);
    if (!summary.has_numbers)
        summary.min = summary.max = summary.mean = summary.l2 = NAN;
    writer->totals.contents++;
    writer->totals.nonfinite_contents += summary.nan || summary.inf;
    int64_t offset = add_values(writer, id, elements);
    database_run(&writer->database, "INSERT INTO content VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                 id, sql_blob(key.hash.bytes, sizeof key.hash.bytes), elements->bytes,
                 sql_reference(offset), summary.nan, summary.inf, summary.min, summary.max,
                 summary.mean, summary.l2,
                 sql_blob(summary.has_numbers ? summary.sketch : NULL, sizeof summary.sketch));
    return id;
}

enum finiteness log_writer_finiteness(struct log_writer *writer, const struct array *array)
{
    sqlite3_stmt *row = database_query(
        &writer->database, "SELECT nan FROM content WHERE id = ? AND nan + inf", array->content);
    enum finiteness worst = !database_row(&writer->database, row) ? ALL_FINITE
                            : sqlite3_column_int64(row, 0)        ? HAS_NAN
                                                                  : HAS_INF;
    sqlite3_reset(row);
    return worst;
}

static int64_t bytes_of(struct log_writer *writer, const struct array *array)
{
    if (array->layout->dtype->size)
        return array->layout->length * (int64_t)array->layout->dtype->size;
    sqlite3_stmt *row =
        database_query(&writer->database, "SELECT bytes FROM content WHERE id = ?", array->content);
    int64_t bytes = database_row(&writer->database, row) ? sqlite3_column_int64(row, 0) : 0;
    sqlite3_reset(row);
    return bytes;
}

void log_writer_use_values(struct log_writer *writer, const struct op *op)
{
    for (enum side side = INPUTS; side < SIDES && writer->budget; side++) {
        for (unsigned position = 0; position < op->counts[side]; position++) {
            const struct array *array = &op->arrays[side][position];
            if (array->content && array->layout && is_budgeted(writer, bytes_of(writer, array)))
                budget_use(writer->budget, array->content, op->id);
        }
    }
}

void log_writer_note_trouble(struct log_writer *writer, enum kept_reason reason, int64_t op)
{
    if (writer->budget && op != NO_OP)
        budget_note_trouble(writer->budget, reason, op);
}

bool log_writer_awaits_trouble(const struct log_writer *writer, enum kept_reason reason)
{
    return writer->budget && !budget_has_had(writer->budget, reason);
}

void log_writer_omit_values(struct log_writer *writer, int64_t op)
{
    batch_flush(writer->operands);
    database_run(&writer->database,
                 "UPDATE operand SET content = NULL, missing = ? WHERE op = ? AND content NOT NULL",
                 MISSING_OMITTED, op);
}
