/* The writer's rows: ops, their arrays, and what they share. */
#include "store/write/writer_internal.h"

#include <string.h>
#include <xxhash.h>

#define OP_ROW                                                                                     \
    "op (id, thread, name, status, partial, start_ns, duration_ns, cpu_ns, wait_ns, stack,"        \
    " arguments, rng_root, rng_node, scope, iteration, test, gap_ns)"
#define OPERAND_ROW                                                                                \
    "operand (op, output, position, layout, content, missing, buffer, buffer_bytes, start,"        \
    " identity)"
enum { OP_COLUMNS = 17, OPERAND_COLUMNS = 10 };

static guint layout_hash(gconstpointer key)
{
    const struct layout *layout = key;
    size_t bytes = layout->rank * sizeof layout->shape[0];
    return (guint)XXH3_64bits_withSeed(layout->shape, bytes, XXH3_64bits(layout->strides, bytes));
}

static gboolean layout_equal(gconstpointer first, gconstpointer second)
{
    const struct layout *a = first, *b = second;
    return a->dtype == b->dtype && a->order == b->order && layout_same_shape(a, b) &&
           memcmp(a->strides, b->strides, a->rank * sizeof a->strides[0]) == 0;
}

void log_writer_prepare_rows(struct log_writer *writer)
{
    writer->frames = intern_new();
    writer->names = intern_new();
    writer->argument_lists = intern_new();
    writer->contents = intern_new();
    writer->layouts = g_hash_table_new_full(layout_hash, layout_equal, g_free, NULL);
    writer->scopes = g_hash_table_new_full(scope_hash, scope_equal, g_free, NULL);
    writer->tests = g_hash_table_new_full(test_hash, test_equal, g_free, NULL);
    writer->ops = batch_new(&writer->database, OP_ROW, OP_COLUMNS);
    writer->operands = batch_new(&writer->database, OPERAND_ROW, OPERAND_COLUMNS);
    writer->calls = batch_new(&writer->database, "call", CALL_COLUMNS);
    writer->key = g_byte_array_new();
}

void log_writer_flush_rows(struct log_writer *writer)
{
    batch_flush(writer->ops);
    batch_flush(writer->operands);
    batch_flush(writer->calls);
    values_flush(&writer->values, &writer->database);
    if (writer->budget) {
        budget_flush(writer->budget);
        spool_flush(writer->spool);
    }
}

void log_writer_free_rows(struct log_writer *writer)
{
    intern_free(writer->frames);
    intern_free(writer->names);
    intern_free(writer->argument_lists);
    intern_free(writer->contents);
    g_hash_table_unref(writer->layouts);
    g_hash_table_unref(writer->scopes);
    g_hash_table_unref(writer->tests);
    batch_free(writer->ops);
    batch_free(writer->operands);
    batch_free(writer->calls);
    g_byte_array_unref(writer->key);
}

void log_writer_add_process(struct log_writer *writer, const struct process *process)
{
    database_run(&writer->database, "INSERT INTO process VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                 process->id, process->host, process->pid, process->command, process->release,
                 process->jdk, process->application, process->executor);
}

void log_writer_add_thread(struct log_writer *writer, const struct thread *thread)
{
    database_run(&writer->database, "INSERT INTO thread VALUES (?, ?, ?, ?)", thread->id,
                 thread->process->id, thread->tid, thread->name);
}

void log_writer_add_setting(struct log_writer *writer, const struct setting *setting)
{
    database_run(&writer->database, "INSERT INTO environment VALUES (?, ?, ?)",
                 sql_reference(setting->process), setting->name, setting->value);
}

void log_writer_add_loss(struct log_writer *writer, const struct loss *loss)
{
    database_run(&writer->database,
                 "INSERT INTO loss VALUES (?, ?, ?, ?)"
                 " ON CONFLICT DO UPDATE SET count = count + excluded.count",
                 loss->kind, loss->message, loss->count, sql_count(loss->op));
}

/* Frames and names are known by the addresses of their interned strings. */
static int64_t java_frame_id(struct log_writer *writer, const struct frame *frame)
{
    int64_t id;
    if (intern_add(writer->frames, frame, sizeof *frame, &id))
        database_run(&writer->database, "INSERT INTO frame VALUES (?, ?, ?, ?, ?, NULL)", id,
                     frame->class_name, frame->method, frame->file, frame->line);
    return id;
}

static int64_t native_frame_id(struct log_writer *writer, const struct native_frame *frame)
{
    int64_t id;
    if (intern_add(writer->frames, frame, sizeof *frame, &id))
        database_run(&writer->database, "INSERT INTO frame (id, method, library) VALUES (?, ?, ?)",
                     id, frame->function, frame->library);
    return id;
}

void log_writer_add_stack(struct log_writer *writer, const struct stack *stack)
{
    database_run(&writer->database, "DELETE FROM stack_frame WHERE stack = ?", stack->id);
    database_run(&writer->database, "INSERT OR REPLACE INTO stack VALUES (?, ?, ?, ?)", stack->id,
                 stack->cut, sql_count(stack->site), sql_count(stack->caller));
    const struct native_frame *native = (struct native_frame *)stack->native->data;
    int above = (int)stack->native->len;
    for (int depth = -above; depth < (int)stack->frames->len; depth++) {
        int64_t frame = depth < 0 ? native_frame_id(writer, &native[above + depth])
                                  : java_frame_id(writer, stack_frame(stack, depth));
        database_run(&writer->database, "INSERT INTO stack_frame VALUES (?, ?, ?)", stack->id,
                     depth, frame);
    }
}

const struct layout *log_writer_layout(struct log_writer *writer, const struct layout *layout)
{
    struct layout *stored = g_hash_table_lookup(writer->layouts, layout);
    if (stored)
        return stored;
    stored = g_memdup2(layout, sizeof *layout);
    stored->id = g_hash_table_size(writer->layouts) + 1;
    g_hash_table_add(writer->layouts, stored);

    g_autoptr(GString) shape = g_string_new(NULL);
    g_autoptr(GString) strides = g_string_new(NULL);
    layout_append_list(shape, layout->shape, layout->rank);
    layout_append_list(strides, layout->strides, layout->rank);
    database_run(&writer->database, "INSERT INTO layout VALUES (?, ?, ?, ?, ?, ?)", stored->id,
                 layout->dtype->name, shape->str, strides->str, layout->order == 'f' ? "f" : "c",
                 layout->length);
    return stored;
}

const struct scope *log_writer_scope(struct log_writer *writer, const struct scope *scope)
{
    struct scope *stored = g_hash_table_lookup(writer->scopes, scope);
    if (stored)
        return stored;
    stored = g_memdup2(scope, sizeof *scope);
    stored->id = g_hash_table_size(writer->scopes) + 1;
    g_hash_table_add(writer->scopes, stored);
    database_run(&writer->database, "INSERT INTO scope VALUES (?, ?, ?, ?, ?, ?, ?)", stored->id,
                 scope->layer, sql_count(scope->layer_index), scope->layer_type,
                 phase_name(scope->phase), scope->variable, scope->graph_op);
    return stored;
}

const struct test *log_writer_test(struct log_writer *writer, const struct test *test)
{
    struct test *stored = g_hash_table_lookup(writer->tests, test);
    if (stored)
        return stored;
    stored = g_memdup2(test, sizeof *test);
    stored->id = g_hash_table_size(writer->tests) + 1;
    g_hash_table_add(writer->tests, stored);
    database_run(&writer->database, "INSERT INTO test VALUES (?, ?, ?)", stored->id, test->name,
                 test->repetition);
    return stored;
}

void log_writer_add_parameter(struct log_writer *writer, const struct parameter *parameter)
{
    int64_t layout = log_writer_layout(writer, &parameter->layout)->id;
    database_run(&writer->database, "INSERT INTO parameter VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                 parameter->process, parameter->first_op, parameter->layer, parameter->name,
                 parameter->is_gradient, layout, parameter->buffer, parameter->buffer_bytes,
                 parameter->start);
}

static int64_t name_id(struct log_writer *writer, const struct op *op)
{
    const char *key[] = {op->name, op->entry};
    int64_t id;
    if (intern_add(writer->names, key, sizeof key, &id))
        database_run(&writer->database, "INSERT INTO op_name VALUES (?, ?, ?)", id, op->name,
                     op->entry);
    return id;
}

static int64_t argument_list_id(struct log_writer *writer, const GArray *list)
{
    if (!list)
        return 0;
    const struct argument *arguments = (struct argument *)list->data;
    GByteArray *key = g_byte_array_set_size(writer->key, 0);
    for (guint i = 0; i < list->len; i++) {
        struct elements elements = argument_elements(&arguments[i]);
        uintptr_t head[] = {(uintptr_t)arguments[i].name, (uintptr_t)elements.dtype,
                            elements.bytes};
        g_byte_array_append(key, (guint8 *)head, sizeof head);
        g_byte_array_append(key, elements.data, elements.bytes);
    }
    int64_t id;
    if (!intern_add(writer->argument_lists, key->data, key->len, &id))
        return id;

    for (guint i = 0; i < list->len; i++) {
        struct elements elements = argument_elements(&arguments[i]);
        g_autoptr(GString) json = g_string_new(NULL);
        elements_append_json_list(json, &elements);
        database_run(&writer->database, "INSERT INTO argument VALUES (?, ?, ?, ?, ?, ?)", id, i,
                     arguments[i].name, elements.dtype->name,
                     sql_blob(elements.bytes ? elements.data : (const uint8_t *)"", elements.bytes),
                     json->str);
    }
    return id;
}

void log_writer_add_op(struct log_writer *writer, const struct op *op, bool again)
{
    int64_t name = name_id(writer, op), arguments = argument_list_id(writer, op->arguments);
    batch_add(writer->ops,
              SQL_VALUES(op->id, op->thread->id, name, op->status, op->partial, op->start_ns,
                         sql_count(op->duration_ns), sql_count(op->cpu_ns), sql_count(op->wait_ns),
                         sql_reference(op->stack ? op->stack->id : 0), sql_reference(arguments),
                         sql_integer_if(op->has_rng, op->rng[0]),
                         sql_integer_if(op->has_rng, op->rng[1]),
                         sql_reference(op->scope ? op->scope->id : 0), sql_count(op->iteration),
                         sql_reference(op->test ? op->test->id : 0), sql_count(op->gap_ns)));
    if (op->error) {
        batch_flush(writer->ops);
        database_run(&writer->database, "UPDATE op SET error = ? WHERE id = ?", op->error, op->id);
    }
    for (enum side side = INPUTS; side < SIDES; side++) {
        for (unsigned position = 0; position < op->counts[side]; position++) {
            const struct array *array = &op->arrays[side][position];
            batch_add(writer->operands,
                      SQL_VALUES(op->id, side, position,
                                 sql_reference(array->layout ? array->layout->id : 0),
                                 sql_reference(array->content), array->missing, array->buffer,
                                 array->buffer_bytes, array->start,
                                 sql_reference((int64_t)array->identity)));
        }
    }
    writer->totals.ops += !again;
    log_writer_use_values(writer, op);
    if (op->status == OP_FAILED || op->status == OP_CRASHED)
        log_writer_note_trouble(writer, op->status == OP_FAILED ? KEPT_FAILURE : KEPT_CRASH,
                                op->id);
}

bool log_writer_set_scope(struct log_writer *writer, const struct op *op)
{
    batch_flush(writer->ops);
    database_run(&writer->database,
                 "UPDATE op SET scope = ?, iteration = ?, test = coalesce(?, test) WHERE id = ?",
                 sql_reference(op->scope ? op->scope->id : 0), sql_count(op->iteration),
                 sql_reference(op->test ? op->test->id : 0), op->id);
    return sqlite3_changes(writer->database.handle);
}
