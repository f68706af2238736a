#include "reports/analyzer/read_event.h"

enum { MOST_ARRAYS = 1 << 16 };

static bool is(struct token name, const char *text)
{
    return g_str_equal(name.text, text);
}

static int64_t integer_of(struct tokens *tokens, struct token token, int64_t most, const char *what)
{
    /* g_ascii_string_to_signed() goes by errno, which a race to its first use can set. */
    char *end;
    uint64_t number = g_ascii_strtoull(token.text, &end, 10);
    if (g_ascii_isdigit(token.text[0]) && !*end && number <= (uint64_t)most)
        return (int64_t)number;
    tokens_fail(tokens, "expected %s, a whole number from 0", what);
    return 0;
}

static int64_t read_integer(struct tokens *tokens, const char *what)
{
    return integer_of(tokens, tokens_next(tokens), INT64_MAX, what);
}

static const char *read_name(struct tokens *tokens)
{
    return g_intern_string(tokens_expect(tokens, TOKEN_STRING, "a string").text);
}

static bool read_flag(struct tokens *tokens)
{
    return is(tokens_expect(tokens, TOKEN_FLAG, "true or false"), "true");
}

static void read_arrays(struct tokens *tokens, GPtrArray *arrays)
{
    tokens_expect(tokens, TOKEN_OBJECT, "an object of arrays by their positions");
    for (struct token name; tokens_more(tokens, &name);) {
        int64_t number = integer_of(tokens, name, INT64_MAX, "an array's position");
        if (number > MOST_ARRAYS)
            tokens_fail(tokens, "this op is past the limit of %d arrays", MOST_ARRAYS);
        guint position = MIN(number, MOST_ARRAYS);
        g_ptr_array_set_size(arrays, (gint)MAX(arrays->len, position + 1));
        if (arrays->pdata[position])
            tokens_fail(tokens, "there are two arrays at position %u", position);
        else
            arrays->pdata[position] = json_array_read(tokens, tokens_next(tokens));
    }
}

static void add_frames(GString *frames, struct token token)
{
    g_autofree char *text = g_strstrip(g_strdup(token.text));
    g_string_append_c(g_string_append(frames, text), '\n');
}

/* The agent has written it both as a list and as one string. */
static void read_frames(struct tokens *tokens, GString *frames)
{
    struct token token = tokens_next(tokens);
    if (token.kind == TOKEN_STRING) {
        add_frames(frames, token);
    } else if (token.kind == TOKEN_LIST) {
        while (tokens_more(tokens, &token) && token.kind == TOKEN_STRING)
            add_frames(frames, token);
    }
    if (token.kind != TOKEN_STRING && token.kind != TOKEN_CLOSE && token.kind != TOKEN_NULL)
        tokens_fail(tokens, "expected a list of frames");
}

static void read_arguments(struct tokens *tokens, struct op *op)
{
    tokens_expect(tokens, TOKEN_OBJECT, "an object of arguments");
    for (struct token token; tokens_more(tokens, &token);) {
        const char *name = g_intern_string(token.text);
        g_autoptr(JsonArray) list = json_array_read(tokens, tokens_next(tokens));
        const struct dtype *dtype =
            json_array_dtype(list, dtype_named(list->has_fractions ? "float64" : "int64"));
        struct elements elements;
        g_autofree void *data = json_array_elements(list, dtype, &elements);
        if (!dtype->size)
            tokens_fail(tokens, "expected arguments that are numbers");
        else if (g_str_equal(name, "rng") && (op->has_rng = elements.bytes == sizeof op->rng))
            memcpy(op->rng, data, sizeof op->rng);
        else if (elements.length)
            op_add_argument(op, name, &elements);
    }
}

static void read_shape(struct tokens *tokens, struct layout *layout)
{
    tokens_expect(tokens, TOKEN_LIST, "a shape");
    for (struct token size; tokens_more(tokens, &size);)
        if (layout->rank < LAYOUT_MAX_RANK)
            layout->shape[layout->rank++] = integer_of(tokens, size, INT64_MAX, "a size");
        else
            tokens_fail(tokens, "this shape has more than %d dimensions", LAYOUT_MAX_RANK);
}

static enum missing read_missing(struct tokens *tokens)
{
    const char *name = read_name(tokens);
    for (enum missing missing = MISSING_OMITTED; missing < MISSING_KINDS; missing++)
        if (g_str_equal(name, missing_name(missing)))
            return missing;
    return MISSING_OMITTED;
}

static void read_array_details(struct tokens *tokens, GArray *list)
{
    tokens_expect(tokens, TOKEN_LIST, "a list of arrays");
    for (struct token token; tokens_more(tokens, &token);) {
        struct array_details details = {0};
        if (token.kind != TOKEN_OBJECT)
            tokens_fail(tokens, "expected an array's type and shape");
        if (list->len > MOST_ARRAYS)
            tokens_fail(tokens, "this op is past the limit of %d arrays", MOST_ARRAYS);
        while (tokens_more(tokens, &token)) {
            if (is(token, "dtype"))
                details.dtype = dtype_named(read_name(tokens));
            else if (is(token, "shape"))
                read_shape(tokens, &details.layout);
            else if (is(token, "missing"))
                details.missing = read_missing(tokens);
            else if (is(token, "unread"))
                details.unread = read_flag(tokens);
            else
                tokens_skip(tokens, tokens_next(tokens));
        }
        g_array_append_val(list, details);
    }
}

static enum op_status read_status(struct tokens *tokens)
{
    const char *name = read_name(tokens);
    for (enum op_status status = OP_OK; status < OP_STATUSES; status++)
        if (g_str_equal(name, op_status_name(status)))
            return status;
    tokens_fail(tokens, "expected an op's status");
    return OP_OK;
}

static void read_details(struct tokens *tokens, struct event *event)
{
    struct op *op = event->op;
    event->has_details = true;
    tokens_expect(tokens, TOKEN_OBJECT, "an object");
    for (struct token name; tokens_more(tokens, &name);) {
        if (is(name, "stream"))
            event->stream = read_integer(tokens, "a stream");
        else if (is(name, "thread"))
            event->thread_name = read_name(tokens);
        else if (is(name, "status"))
            op->status = read_status(tokens);
        else if (is(name, "error") && !op->error)
            op->error = g_strdup(tokens_expect(tokens, TOKEN_STRING, "a string").text);
        else if (is(name, "partial"))
            op->partial = read_flag(tokens);
        else if (is(name, "site"))
            event->site = read_integer(tokens, "a depth");
        else if (is(name, "args"))
            read_arguments(tokens, op);
        else if (is(name, "inputs") || is(name, "outputs"))
            read_array_details(tokens, event->array_details[is(name, "outputs")]);
        else
            tokens_skip(tokens, tokens_next(tokens));
    }
}

const struct array_details *event_array_details(const struct event *event, enum side side,
                                                guint position)
{
    static const struct array_details none;
    const GArray *all = event->array_details[side];
    return position < all->len ? &g_array_index(all, struct array_details, position) : &none;
}

struct event *event_read(struct tokens *tokens, const char *op_name, bool with_details)
{
    struct event *event = g_new(struct event, 1);
    *event = (struct event){.op = op_new(), .frames = g_string_new(NULL), .site = NO_FRAME};
    for (enum side side = INPUTS; side < SIDES; side++) {
        event->arrays[side] = g_ptr_array_new_with_free_func((GDestroyNotify)json_array_free);
        event->array_details[side] = g_array_new(FALSE, FALSE, sizeof(struct array_details));
    }
    struct op *op = event->op;
    op->id = NO_OP;
    op->name = g_intern_string(op_name);
    op->entry = g_intern_string("");
    for (struct token name; tokens_more(tokens, &name);) {
        if (is(name, "opName"))
            op->name = read_name(tokens);
        else if (is(name, "eventId"))
            op->id = read_integer(tokens, "an eventId");
        else if (is(name, "inputs") || is(name, "outputs"))
            read_arrays(tokens, event->arrays[is(name, "outputs")]);
        else if (is(name, "stackTrace"))
            read_frames(tokens, event->frames);
        else if (is(name, "oplog") && with_details)
            read_details(tokens, event);
        else
            tokens_skip(tokens, tokens_next(tokens));
    }
    for (enum side side = INPUTS; side < SIDES; side++)
        for (guint i = 0; i < event->arrays[side]->len; i++)
            json_array_settle((struct json_array **)&event->arrays[side]->pdata[i], tokens,
                              event_array_details(event, side, i)->dtype);
    if (op->id == NO_OP)
        tokens_fail(tokens, "the event that ends here has no eventId");
    return event;
}

void event_free(struct event *event)
{
    op_free(event->op);
    g_string_free(event->frames, TRUE);
    for (enum side side = INPUTS; side < SIDES; side++) {
        g_ptr_array_unref(event->arrays[side]);
        g_array_unref(event->array_details[side]);
    }
    g_free(event);
}
