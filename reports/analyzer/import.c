#include "reports/analyzer/import.h"

#include "base/text.h"
#include "indexer/site.h"
#include "indexer/stack_trace.h"
#include "reports/analyzer/read_event.h"

#include "store/write/writer.h"

#include <inttypes.h>

/* Further apart than any array is long. */
enum { ADDRESS_SHIFT = 36 };

/* The agent takes an event's line from the first frame outside these. */
static const char *const agent_prefixes[] = {
    "org.nd4j.linalg.api.ops",
    "org.nd4j.interceptor",
    "org.nd4j.linalg.cpu.nativecpu.ops",
    "org.nd4j.linalg.jcublas.ops.executioner",
    "org.nd4j.linalg.factory",
    "org.nd4j.linalg.api.ndarray",
    "org.nd4j.linalg.api.blas.impl",
    "org.deeplearning4j.nn.updater",
    "java.lang",
    "org.nd4j.nativeblas", /* below where the agent's own stacks start */
    NULL,
};

struct importer {
    struct import *import;
    bool with_details;
    struct log_writer *writer;
    struct process process;
    GHashTable *threads; /* by stream */
    GHashTable *stacks;  /* by their text */
    GHashTable *ids;
};

static const struct thread *thread_of(struct importer *importer, const struct event *event)
{
    struct thread *thread = g_hash_table_lookup(importer->threads, GSIZE_TO_POINTER(event->stream));
    if (!thread) {
        thread = g_new(struct thread, 1);
        *thread = (struct thread){g_hash_table_size(importer->threads) + 1, &importer->process, 0,
                                  event->thread_name ?: "unknown"};
        g_hash_table_insert(importer->threads, GSIZE_TO_POINTER(event->stream), thread);
        log_writer_add_thread(importer->writer, thread);
    }
    return thread;
}

/* Never empty, since the event's line needs a frame to belong to. */
static struct stack *parse_stack(const char *frames)
{
    struct stack *stack = stack_new();
    struct frame unknown = {g_intern_string(CLASS_UNKNOWN), g_intern_string(""), NULL,
                            LINE_UNKNOWN};
    g_auto(GStrv) texts = g_strsplit_set(frames, "\r\n", 0);
    g_autoptr(GArray) lines = stack_trace_parse(texts, agent_prefixes);
    for (guint i = 0; i < lines->len; i++) {
        const struct stack_trace_line *line = &g_array_index(lines, struct stack_trace_line, i);
        unknown.method = g_intern_string(line->text);
        if (line->text[0])
            g_array_append_vals(stack->frames, line->frame.class_name ? &line->frame : &unknown, 1);
    }
    if (stack->frames->len == 0)
        g_array_append_val(stack->frames, unknown);
    site_choose(stack, agent_prefixes, NULL);
    return stack;
}

static const struct stack *stack_of(struct importer *importer, const struct event *event,
                                    const char *line)
{
    g_autofree char *key = g_strconcat(event->frames->str, "\n", line, NULL);
    struct stack *stack = g_hash_table_lookup(importer->stacks, key);
    if (stack)
        return stack;
    stack = parse_stack(event->frames->str);
    stack->site = event->site != NO_FRAME && event->site < stack->frames->len ? (int)event->site
                                                                              : MAX(stack->site, 0);
    stack->id = importer->import->lines->len;
    g_ptr_array_add(importer->import->lines, g_strdup(line));
    g_hash_table_insert(importer->stacks, g_steal_pointer(&key), stack);
    log_writer_add_stack(importer->writer, stack);
    return stack;
}

static const struct layout *store_layout(struct log_writer *writer, struct layout layout,
                                         const struct dtype *dtype, bool empty)
{
    layout.dtype = dtype;
    layout.order = 'c';
    layout.length = 1;
    for (int i = layout.rank; i-- > 0;) {
        layout.strides[i] = layout.length;
        if (__builtin_mul_overflow(layout.length, layout.shape[i], &layout.length))
            return NULL;
    }
    layout.length *= !empty;
    return layout_is_sound(&layout) ? log_writer_layout(writer, &layout) : NULL;
}

/*
 * The files have no addresses, from which a log tells what op wrote an input. So each content gets
 * an address of its own, and an input comes from the last op that gave the same values.
 */
static struct array store_array(struct log_writer *writer, const struct json_array *json_array,
                                const struct array_details *details)
{
    if (!json_array || json_array->is_null) {
        const struct dtype *dtype = json_array_dtype(&(struct json_array){0}, details->dtype);
        return (struct array){details->dtype ? store_layout(writer, details->layout, dtype, false)
                                             : NULL,
                              .missing = details->missing ?: MISSING_OMITTED};
    }
    struct elements elements;
    void *data =
        json_array_elements(json_array, json_array_dtype(json_array, details->dtype), &elements);
    int64_t content = log_writer_content(writer, &elements);
    g_free(data);
    /* An empty array is spelled alike whatever its shape. */
    bool empty = !elements.length && details->dtype;
    const struct layout *layout =
        store_layout(writer, empty ? details->layout : json_array->layout, elements.dtype, empty);
    return (struct array){layout, layout ? content : 0,
                          layout ? MISSING_NOTHING : MISSING_UNREADABLE,
                          .buffer = (uint64_t)content << ADDRESS_SHIFT};
}

static void store_arrays(struct log_writer *writer, const struct event *event, enum side side)
{
    struct op *op = event->op;
    for (guint i = 0; i < event->arrays[side]->len; i++) {
        const struct array_details *details = event_array_details(event, side, i);
        struct array array = store_array(writer, event->arrays[side]->pdata[i], details);
        /* That is how a log shows an input that only lends the op its memory. */
        if (details->unread && op->counts[OUTPUTS])
            array.buffer = op->arrays[OUTPUTS][0].buffer;
        op_add_array(op, side, &array);
    }
}

static void import_event(struct importer *importer, struct tokens *tokens, const char *op_name,
                         const char *line)
{
    g_autoptr(Event) event = event_read(tokens, op_name, importer->with_details);
    struct op *op = event->op;
    if (!g_hash_table_add(importer->ids, GSIZE_TO_POINTER(op->id)))
        tokens_fail(tokens, "the event that ends here has the eventId %" PRId64 " of another",
                    op->id);
    if (tokens_have_failed(tokens))
        return;
    importer->import->has_details |= event->has_details;
    importer->import->lacks_details |= !event->has_details;
    op->thread = thread_of(importer, event);
    op->stack = stack_of(importer, event, line);
    store_arrays(importer->writer, event, OUTPUTS);
    store_arrays(importer->writer, event, INPUTS);
    log_writer_add_op(importer->writer, op, false);
}

static void import_events(struct importer *importer, struct tokens *tokens, const char *op_name)
{
    tokens_expect(tokens, TOKEN_OBJECT, "an object of events by their line of source");
    for (struct token token; tokens_more(tokens, &token);) {
        g_autofree char *line = g_strdup(token.text);
        tokens_expect(tokens, TOKEN_LIST, "a list of events");
        while (tokens_more(tokens, &token))
            if (token.kind == TOKEN_OBJECT)
                import_event(importer, tokens, op_name, line);
            else
                tokens_fail(tokens, "expected an event");
    }
}

static void import_gaps(struct importer *importer, struct tokens *tokens)
{
    tokens_expect(tokens, TOKEN_LIST, "a list of sentences");
    for (struct token gap; tokens_more(tokens, &gap); tokens_skip(tokens, gap))
        log_writer_add_loss(importer->writer, &(struct loss){LOSS_OPS, gap.text, 0, NO_OP});
}

static bool import_file(struct importer *importer, const char *folder, const char *name,
                        GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *op_name = g_utf8_make_valid(name, strrchr(name, '.') - name);
    g_autoptr(Tokens) tokens = tokens_open(path);
    bool is_object = tokens_next(tokens).kind == TOKEN_OBJECT, has_events = false;
    for (struct token member; is_object && tokens_more(tokens, &member);) {
        if (g_str_equal(member.text, "opLogEvents")) {
            has_events = true;
            import_events(importer, tokens, op_name);
        } else if (g_str_equal(member.text, "oplogGaps")) {
            import_gaps(importer, tokens);
        } else {
            tokens_skip(tokens, tokens_next(tokens));
        }
    }
    if (!has_events && !tokens_have_failed(tokens))
        return fail(error, "%s has no opLogEvents, and is no op's file; move it out of the folder",
                    path);
    return tokens_check(tokens, error) && log_writer_commit(importer->writer, error);
}

static bool import_files(struct importer *importer, const char *folder, GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
    if (!listing)
        return false;
    g_autoptr(GTree) names = g_tree_new_full(text_compare, NULL, g_free, NULL);
    /* macOS leaves a hidden "._add.json" beside each file that it copies. */
    for (const char *name; (name = g_dir_read_name(listing));)
        if (g_str_has_suffix(name, ".json") && name[0] != '.')
            g_tree_insert(names, g_strdup(name), NULL);
    for (GTreeNode *node = g_tree_node_first(names); node; node = g_tree_node_next(node))
        if (!import_file(importer, folder, g_tree_node_key(node), error))
            return false;
    return g_tree_nnodes(names) ||
           fail(error, "%s holds no JSON files; give a folder such as oplog-export writes", folder);
}

bool import_folder(struct import *import, const char *folder, const char *log, bool with_details,
                   GError **error)
{
    *import = (struct import){.lines = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(import->lines, NULL);
    struct log_writer *writer = log_writer_create(
        log, &(struct log_options){.keep_values = true, .budget = INT64_MAX}, error);
    if (!writer)
        return false;
    g_autoptr(GHashTable) threads = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) stacks =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)stack_free);
    g_autoptr(GHashTable) ids = g_hash_table_new(NULL, NULL);
    struct importer importer = {
        import,  with_details,
        writer,  {.id = 1, .pid = 0, .host = "", .command = "", .release = ""},
        threads, stacks,
        ids};
    log_writer_add_process(writer, &importer.process);
    log_writer_add_setting(writer, &(struct setting){WHOLE_RUN, SETTING_IMPORTED_FROM, folder});
    bool imported = import_files(&importer, folder, error) &&
                    log_writer_finish(writer, ENDING_FINISHED, NO_EXIT_STATUS, error);
    log_writer_free(writer);
    return imported;
}

void import_clear(struct import *import)
{
    g_clear_pointer(&import->lines, g_ptr_array_unref);
}
