/* The events ring. An input is events, each after its size in two bytes. */
#include "nd4j/entries.h"
#include "tests/fuzz/fuzz.h"
#include "user/ops/assembler.h"
#include "user/ops/memory_limit.h"

/* Creating a log takes as long as many inputs do, so they share one. */
enum { INPUTS_A_LOG = 4096, IMAGE = 1, THREAD = 1, LARGEST_ARRAY = 1 << 18 };

static struct log_writer *writer;
static struct catalog *catalog;
static GArray *entries;

/* In place of room.c's: large arrays would only be slow. */
bool memory_limit_allows(uint64_t bytes)
{
    return bytes <= LARGEST_ARRAY;
}

/* The linker's --wrap puts this between the receiver and the writer. */
int64_t __real_log_writer_content(struct log_writer *log, const struct elements *elements);
int64_t __wrap_log_writer_content(struct log_writer *log, const struct elements *elements)
{
    g_assert_true(elements_are_sound(elements));
    /* The sanitizer watches a copy, but not xxHash. */
    g_free(g_memdup2(elements->data, elements->bytes));
    return __real_log_writer_content(log, elements);
}

static void add_event(GByteArray *input, enum event_kind kind, void *event, uint16_t size)
{
    *(struct event *)event = (struct event){kind, THREAD};
    g_byte_array_append(g_byte_array_append(input, (guint8 *)&size, sizeof size), event, size);
}

#define ADD(input, kind, type, ...)                                                                \
    add_event(input, kind, &(struct type){__VA_ARGS__}, sizeof(struct type))

static void add_data(GByteArray *input, const uint8_t *data, uint32_t bytes)
{
    g_autofree struct data_event *chunk = g_malloc0(sizeof *chunk + bytes);
    chunk->bytes = bytes;
    memcpy(chunk->data, data, bytes);
    add_event(input, EVENT_DATA, chunk, sizeof *chunk + bytes);
}

/* An op with one array, which comes in two pieces. It ends, or its thread dies in it. */
static void seed(struct array_event header, const void *data, bool dies)
{
    g_autoptr(GByteArray) input = g_byte_array_new();
    uint32_t bytes = header.runs * header.run_bytes;
    ADD(input, EVENT_BEGIN, begin_event, .image = IMAGE, .thread_name = "main");
    add_event(input, EVENT_ARRAY, &header,
              offsetof(struct array_event, dimensions) + header.rank * sizeof(struct dimension));
    add_data(input, data, bytes / 2);
    add_data(input, (const uint8_t *)data + bytes / 2, bytes - bytes / 2);
    ADD(input, EVENT_START, clock_event, .time_ns = 1);
    ADD(input, EVENT_SCOPE, scope_event, .scope = {1, PHASE_FORWARD, .iteration = 4});
    if (dies) {
        ADD(input, EVENT_FAULT, fault_event, .signal = SIGSEGV);
        ADD(input, EVENT_THREAD_EXIT, thread_exit_event, .in_op = true, .wait_status = SIGABRT);
    } else {
        add_event(input, EVENT_ERROR, &(struct error_event){.text = "bad"},
                  sizeof(struct event) + 3);
        ADD(input, EVENT_END, clock_event, .time_ns = 2, .failed = true);
    }
    fuzz_seed(input->data, input->len);
}

void fuzz_start(void)
{
    static const uint64_t words[] = {0, 1, 3, 6, 0x636363626261, 0};
    /* clang-format off */
    static const struct array_event headers[] = {
        {.use = USE_INPUT, .flags = ARRAY_FLOAT32, .rank = 2, .dimensions = {{3, 1}, {4, 3}},
         .inner = 0x3, .runs = 1, .run_bytes = 48},
        {.use = USE_OUTPUT, .flags = ARRAY_INT16, .rank = 3, .dimensions = {{3, -1}, {2, 5000}, {2, 0}},
         .inner = 0x5, .runs = 2, .run_bytes = 6, .run_lead = 4},
        {.use = USE_INPUT, .flags = ARRAY_UTF8, .rank = 1, .dimensions = {{2, 2}},
         .runs = 1, .run_bytes = 38},
        {.use = USE_B_ARGS, .flags = ARRAY_INT8, .rank = 1, .dimensions = {{2, 1}},
         .inner = 0x1, .runs = 1, .run_bytes = 2, .bits = 11},
        {.use = USE_T_ARGS, .flags = ARRAY_FLOAT64, .rank = 1, .dimensions = {{2, 1}},
         .inner = 0x1, .runs = 1, .run_bytes = 16},
    };
    /* clang-format on */
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
        seed(headers[i], words, i % 2);
    entries = entries_new();
    catalog = catalog_new(NULL, messages_new());
    catalog_add_process(catalog, &(struct process){.id = IMAGE});
    catalog_add_scope(catalog, &(struct scope){.layer = "middle"});
}

void fuzz_one(struct cursor *input)
{
    static unsigned inputs;
    if (inputs++ % INPUTS_A_LOG == 0) {
        g_clear_pointer(&writer, log_writer_free);
        writer = log_writer_create("events.db", &(struct log_options){0}, NULL);
    }
    struct assembler *assembler = assembler_new(writer, catalog, entries, 0, 0);
    while (cursor_left(input)) {
        size_t size = cursor_uint(input, sizeof(uint16_t));
        /* By itself, so that a read past its end is seen. */
        g_autofree void *event = g_memdup2(cursor_take(input, size), size);
        if (event)
            assembler_take(assembler, event, size);
        else
            assembler_flush(assembler);
    }
    assembler_finish(assembler, 0);
    assembler_free(assembler);
}
