/*
 * Stored arrays. An input is a type, a length, how many bytes lie before it in the chunks, a place
 * and size to read at random, and the array's bytes.
 */
#include "store/model/summary.h"
#include "store/values.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

static const char *const types[] = {"utf8",   "float32", "float64", "float16", "bfloat16",
                                    "int8",   "int16",   "int32",   "int64",   "uint8",
                                    "uint16", "uint32",  "uint64",  "bool"};

struct head {
    uint64_t type, length;
    int64_t offset;
    uint16_t size, before;
};

static struct database database;

static void seed(struct head head, const void *data, size_t bytes)
{
    g_autoptr(GByteArray) input = g_byte_array_new();
    g_byte_array_append(g_byte_array_append(input, (guint8 *)&head, sizeof head), data, bytes);
    fuzz_seed(input->data, input->len);
}

void fuzz_start(void)
{
    enum { LENGTH = 70 }; /* a whole block for the vectors, and some more */
    static const double numbers[LENGTH] = {1, -0.0, 1e300, 0x1p-1070, 3.25};
    static const uint64_t strings[] = {0, 3, 8, 0x22a9c3005c636261};
    seed((struct head){.type = 0, .length = 2}, strings, sizeof strings);
    for (size_t type = 1; type < G_N_ELEMENTS(types); type++)
        seed((struct head){type, LENGTH, CHUNK_BYTES, 1, CHUNK_BYTES - type}, numbers,
             LENGTH * dtype_named(types[type])->size);

    g_assert_true(g_file_set_contents("chunks.db", "", 0, NULL));
    database_open(&database, "chunks.db", SQLITE_OPEN_READWRITE);
    database_script(&database, "PRAGMA journal_mode = MEMORY; PRAGMA page_size = 65536; BEGIN;"
                               "CREATE TABLE chunk (id INTEGER PRIMARY KEY, data BLOB)");
}

static void store_and_read(const struct head *head, const struct elements *elements)
{
    static const uint8_t zeros[UINT16_MAX];
    g_autofree struct values_writer *writer = g_new0(struct values_writer, 1);
    database_script(&database, "DELETE FROM chunk");
    values_append(writer, &database, zeros, head->before);
    int64_t offset = values_append(writer, &database, elements->data, elements->bytes);
    values_flush(writer, &database);

    struct values_reader reader = {.spool = -1};
    g_autofree uint8_t *anything = g_malloc(head->size);
    values_read(&reader, &database, head->offset, anything, head->size);
    g_autofree uint8_t *back = g_malloc(elements->bytes);
    g_assert_true(values_read(&reader, &database, offset, back, (int64_t)elements->bytes));
    g_assert_cmpmem(back, elements->bytes, elements->data, elements->bytes);
    values_reader_close(&reader);
}

static void summarise(const struct elements *elements)
{
    struct summary plain = summary_by(elements, false), best = summary_of(elements);
    g_assert_true(plain.nan == best.nan && plain.inf == best.inf);
    g_assert_true(plain.min == best.min && plain.max == best.max && plain.min <= plain.max);
    g_assert_true(plain.mean == best.mean && plain.l2 == best.l2);
    g_assert_cmpmem(plain.sketch, sizeof plain.sketch, best.sketch, sizeof best.sketch);
}

static void print(const struct elements *elements)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < elements->length; i++) {
        elements_append_text(text, elements, i);
        gsize start = text->len;
        elements_append_json(text, elements, i);
        if (elements->dtype->kind == DTYPE_FLOAT && isfinite(elements_number(elements, i)))
            g_assert_true(g_ascii_strtod(text->str + start, NULL) == elements_number(elements, i));
    }
    g_assert_true(g_utf8_validate(text->str, (gssize)text->len, NULL));
}

void fuzz_one(struct cursor *input)
{
    const struct head *head = cursor_take(input, sizeof *head);
    if (!head)
        return;
    struct elements elements = {dtype_named(types[head->type % G_N_ELEMENTS(types)]), head->length,
                                .bytes = cursor_left(input)};
    elements.data = cursor_take(input, elements.bytes);
    if (!elements_are_sound(&elements))
        return;
    store_and_read(head, &elements);
    summarise(&elements);
    print(&elements);
}
