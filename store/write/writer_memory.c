/* What is known of off-heap memory. */
#include "store/write/writer_internal.h"

static struct sql_value stack_id(const struct stack *stack)
{
    return sql_reference(stack ? stack->id : 0);
}

void log_writer_add_references(struct log_writer *writer, const struct references *references)
{
    database_run(&writer->database, "INSERT OR REPLACE INTO reference VALUES (?, ?, ?, ?)",
                 references->op, references->side, references->position, references->added);
}

int64_t log_writer_add_allocation(struct log_writer *writer, const struct allocation *allocation)
{
    database_run(&writer->database,
                 "INSERT INTO allocation VALUES (NULL, ?, ?, ?, ?, NULL, ?, ?, ?, ?)",
                 allocation->thread->id, allocation_kind_names[allocation->kind], allocation->bytes,
                 allocation->at_ns, allocation->op, stack_id(allocation->stack),
                 sql_reference(allocation->scope ? allocation->scope->id : 0),
                 sql_count(allocation->iteration));
    return sqlite3_last_insert_rowid(writer->database.handle);
}

void log_writer_free_allocation(struct log_writer *writer, int64_t id, int64_t at_ns)
{
    database_run(&writer->database, "UPDATE allocation SET freed_ns = ? WHERE id = ?", at_ns, id);
}

void log_writer_add_memory_sample(struct log_writer *writer, const struct memory_sample *sample)
{
    database_run(&writer->database, "INSERT INTO memory_sample VALUES (?, ?, ?, ?)",
                 sample->process->id, sample->at_ns, sample_kind_names[sample->kind],
                 sql_integer_if(sample->kind == SAMPLE_RESIDENT, sample->bytes));
}

void log_writer_add_stale(struct log_writer *writer, const struct stale *stale)
{
    database_run(&writer->database, "INSERT OR REPLACE INTO stale VALUES (?, ?, ?, ?, ?, ?, ?)",
                 stale->op, stale->side, stale->position, stale->is_reused, stack_id(stale->made),
                 stack_id(stale->ended), stale->is_copy);
}
