#include "reports/analyzer/event.h"

#include "analysis/ops/semantics.h"
#include "base/text.h"
#include "reports/common/json.h"
#include "reports/common/op_json.h"

#include <math.h>

enum {
    PIECE_BYTES = 1 << 16,
    STACK_MARK = '\1', /* never in JSON; the number of a stack_text follows it */
};

struct event_writer {
    struct log_reader *reader;
    enum event_form form;
    GPtrArray *stack_texts;
    GHashTable *texts_by_stack;
    bool has_values;
    struct json *out;
    GString *element;
    int64_t not_kept;
    event_taker *take;
    void *context;
};

struct stack_text {
    const char *line;
    guint number;
    size_t size;
    char members[];
};

struct event_writer *event_writer_new(struct log_reader *reader, enum event_form form)
{
    struct event_writer writer = {.reader = reader,
                                  .form = form,
                                  .stack_texts = g_ptr_array_new_with_free_func(g_free),
                                  .texts_by_stack = g_hash_table_new(NULL, NULL),
                                  .has_values = run_may_have_values(log_reader_run(reader)),
                                  .out = json_new(),
                                  .element = g_string_new(NULL)};
    return g_memdup2(&writer, sizeof writer);
}

void event_writer_free(struct event_writer *writer)
{
    g_ptr_array_unref(writer->stack_texts);
    g_hash_table_unref(writer->texts_by_stack);
    json_free(writer->out);
    g_string_free(writer->element, TRUE);
    g_free(writer);
}

static const char *line_of(struct log_reader *reader, const struct frame *site)
{
    if (!site)
        return g_intern_string(EVENT_NO_SITE);
    g_autofree char *text = log_reader_source(reader, site, site->line);
    g_autofree char *frame = frame_text(site);
    g_autofree char *valid = g_utf8_make_valid(text && g_strstrip(text)[0] ? text : frame, -1);
    return g_intern_string(valid);
}

static const struct stack_text *stack_text_of(struct event_writer *writer,
                                              const struct stack *stack)
{
    struct stack_text *stack_text = g_hash_table_lookup(writer->texts_by_stack, stack);
    if (stack_text)
        return stack_text;
    const char *line = line_of(writer->reader, stack_site(stack));
    g_autoptr(Json) members = json_new();
    json_begin_array(members, "stackTrace");
    for (int depth = 0; stack_frame(stack, depth); depth++) {
        g_autofree char *frame = frame_text(stack_frame(stack, depth));
        json_add_text(members, NULL, frame);
    }
    json_end(members);
    json_add_text(members, "firstNonExecutionCodeLine", line);
    stack_text = g_malloc(sizeof *stack_text + members->text->len);
    *stack_text = (struct stack_text){line, writer->stack_texts->len, members->text->len};
    memcpy(stack_text->members, members->text->str, members->text->len);
    g_ptr_array_add(writer->stack_texts, stack_text);
    g_hash_table_insert(writer->texts_by_stack, (gpointer)stack, stack_text);
    return stack_text;
}

const char *event_writer_line(struct event_writer *writer, const struct op *op)
{
    return stack_text_of(writer, op->stack)->line;
}

static const char *nonfinite_name(const struct elements *elements, size_t index)
{
    double number = elements->dtype->kind == DTYPE_FLOAT ? elements_number(elements, index) : 0;
    return isfinite(number) ? NULL
           : isnan(number)  ? AGENT_NAN
           : number > 0     ? AGENT_INFINITY
                            : "-" AGENT_INFINITY;
}

void event_append_element(GString *out, const struct elements *elements, size_t index)
{
    size_t size;
    const char *bytes = (const char *)elements_at(elements, index, &size);
    const char *name = nonfinite_name(elements, index);
    if (name)
        g_string_append(out, name);
    else if (elements->dtype->kind == DTYPE_STRING)
        g_string_append_len(out, bytes, (gssize)size);
    else
        elements_append_json(out, elements, index);
}

static void append_as_string(struct event_writer *writer, const struct elements *elements,
                             size_t index, bool inside_string)
{
    GString *element = g_string_truncate(writer->element, 0),
            *text = json_member(writer->out, NULL);
    event_append_element(element, elements, index);
    gsize start = text->len;
    text_append_json(text, element->str, (gssize)element->len);
    for (gsize at = start; inside_string && at < text->len; at++)
        if (text->str[at] == '"' || text->str[at] == '\\')
            g_string_insert_c(text, (gssize)at++, '\\');
}

static void append_lists(struct event_writer *writer, const struct layout *layout, int dimension,
                         const struct elements *elements, size_t *next)
{
    struct json *out = writer->out;
    json_begin_array(out, NULL);
    for (int64_t i = 0; i < layout->shape[dimension]; i++) {
        if (out->text->len > PIECE_BYTES) {
            writer->take(out->text, writer->context);
            g_string_truncate(out->text, 0);
        }
        if (dimension + 1 < layout->rank)
            append_lists(writer, layout, dimension + 1, elements, next);
        else if (elements->dtype->kind == DTYPE_STRING || nonfinite_name(elements, *next))
            append_as_string(writer, elements, (*next)++, writer->form == EVENT_IN_DIFFERENCE);
        else
            elements_append_json(json_member(out, NULL), elements, (*next)++);
    }
    json_end(out);
}

static void append_array(struct event_writer *writer, const struct array *array)
{
    struct elements elements;
    g_autofree void *values =
        writer->has_values ? log_reader_values(writer->reader, array, &elements) : NULL;
    if (!values) {
        writer->not_kept += array->missing != MISSING_ABSENT;
        json_add_null(writer->out, NULL);
    } else if (elements.length && array->layout->rank == 0) {
        append_as_string(writer, &elements, 0, false);
    } else {
        const char *quote = writer->form == EVENT_IN_DIFFERENCE ? "\"" : "";
        g_string_append(writer->out->text, quote);
        if (elements.length)
            append_lists(writer, array->layout, 0, &elements, &(size_t){0});
        else
            elements_append_json_list(json_member(writer->out, NULL), &elements);
        g_string_append(writer->out->text, quote);
    }
}

static void add_array_details(struct json *out, const struct op *op, enum side side)
{
    json_begin_array(out, side_name(side));
    for (unsigned i = 0; i < op->counts[side]; i++) {
        const struct array *array = &op->arrays[side][i];
        json_begin_object(out, NULL);
        if (array->layout) {
            json_add_text(out, "dtype", array->layout->dtype->name);
            layout_append_list(json_member(out, "shape"), array->layout->shape,
                               array->layout->rank);
        }
        if (array->missing)
            json_add_text(out, "missing", missing_name(array->missing));
        if (side == INPUTS && semantics_reading(op, i) == IGNORES)
            json_add_flag(out, "unread", true);
        json_end(out);
    }
    json_end(out);
}

/* Times and addresses stay out, so that the folders of two equal runs are equal too. */
static void add_details(struct json *out, const struct op *op)
{
    json_begin_object(out, "oplog");
    json_add_integer(out, "stream", op->thread->id);
    json_add_text(out, "thread", op->thread->name);
    json_add_text(out, "status", op_status_name(op->status));
    if (op->error)
        json_add_text(out, "error", op->error);
    if (op->partial)
        json_add_flag(out, "partial", true);
    if (stack_site(op->stack))
        json_add_integer(out, "site", op->stack->site);
    op_json_add_arguments(out, op);
    add_array_details(out, op, INPUTS);
    add_array_details(out, op, OUTPUTS);
    json_end(out);
}

void event_writer_abridge(struct event_writer *writer, const char *before, const struct op *op,
                          event_taker *take, void *context)
{
    writer->take = take;
    writer->context = context;
    struct json *out = json_reset(writer->out);
    g_string_append(out->text, before);
    json_begin_object(out, NULL);
    json_add_text(out, "opName", op->name);
    for (enum side side = INPUTS; side < SIDES; side++) {
        json_begin_object(out, side_name(side));
        for (unsigned i = 0; i < op->counts[side]; i++) {
            text_append_integer(g_string_truncate(writer->element, 0), i);
            json_key(out, writer->element->str);
            append_array(writer, &op->arrays[side][i]);
        }
        json_end(out);
    }
    text_append_integer(g_string_append_c(json_member(out, NULL), STACK_MARK),
                        stack_text_of(writer, op->stack)->number);
    json_add_integer(out, "eventId", op->id);
    if (writer->form == EVENT_IN_FOLDER)
        add_details(out, op);
    json_end(out);
    take(out->text, context);
}

void event_writer_expand(const struct event_writer *writer, FILE *file, const char *text,
                         size_t size)
{
    const char *end = text + size;
    for (char *mark; (mark = memchr(text, STACK_MARK, end - text)); text = mark) {
        fwrite_unlocked(text, 1, mark - text, file);
        const struct stack_text *stack_text =
            writer->stack_texts->pdata[strtoul(mark + 1, &mark, 10)];
        fwrite_unlocked(stack_text->members, 1, stack_text->size, file);
    }
    fwrite_unlocked(text, 1, end - text, file);
}

struct destination {
    const struct event_writer *writer;
    FILE *file;
};

static void expand_at_once(const GString *piece, void *context)
{
    const struct destination *to = context;
    event_writer_expand(to->writer, to->file, piece->str, piece->len);
}

void event_writer_write(struct event_writer *writer, FILE *file, const struct op *op)
{
    event_writer_abridge(writer, "", op, expand_at_once, &(struct destination){writer, file});
}

int64_t event_writer_not_kept(const struct event_writer *writer)
{
    return writer->not_kept;
}
