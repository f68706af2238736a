/*
 * Usage: every_dtype LOG [OP]
 * Writes a log whose ops give arbitrary bytes, and then small numbers, of each type of number and
 * several lengths. The result of that one op is another.
 */
#include "base/cli.h"
#include "base/dtypes.h"
#include "store/write/writer.h"

#define NAME_OF(name, ...) #name,
static const char *const names[] = {EACH_DTYPE(NAME_OF)};
/* Below, at and beyond what vectors and xxHash's blocks take at once. */
static const int64_t lengths[] = {3, 64, 1000, 70001};

static struct array add_array(struct log_writer *log, const struct dtype *dtype, int64_t length,
                              guint32 seed, bool is_tame)
{
    size_t bytes = length * dtype->size;
    g_autofree uint8_t *data = g_malloc(bytes);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (size_t i = 0; i < bytes; i++) {
        bool is_highest = i % dtype->size == dtype->size - 1;
        data[i] = g_rand_int(random);
        /* An exponent near 0 keeps a float finite, which the vector code needs. */
        if (is_tame && is_highest)
            data[i] = (data[i] & 0x80) | 0x3f;
    }
    struct layout layout = {.dtype = dtype,
                            .length = length,
                            .order = 'c',
                            .rank = 1,
                            .shape = {length},
                            .strides = {1}};
    struct elements elements = {dtype, length, data, bytes};
    return (struct array){.layout = log_writer_layout(log, &layout),
                          .content = log_writer_content(log, &elements)};
}

static void add_ops(struct log_writer *log, const struct thread *thread, int64_t changed)
{
    int64_t id = 0;
    for (size_t type = 0; type < G_N_ELEMENTS(names); type++) {
        const struct dtype *dtype = dtype_named(names[type]);
        for (size_t i = 0; dtype->size && i < 2 * G_N_ELEMENTS(lengths); i++, id++) {
            g_autoptr(Op) op = op_new();
            *op = (struct op){.id = id,
                              .thread = thread,
                              .name = g_intern_string(dtype->name),
                              .entry = g_intern_string("execCustomOp2")};
            struct array result =
                add_array(log, dtype, lengths[i / 2], id == changed ? ~id : id, i % 2);
            op_add_array(op, OUTPUTS, &result);
            log_writer_add_op(log, op, false);
        }
    }
}

int main(int argc, char **argv)
{
    g_set_prgname("every_dtype");
    g_autoptr(GError) error = NULL;
    if (argc < 2) {
        cli_say("usage: every_dtype LOG [OP]");
        return EXIT_UNUSABLE;
    }
    struct log_writer *log = log_writer_create(
        argv[1], &(struct log_options){.keep_values = true, .budget = INT64_MAX}, &error);
    if (!log)
        return cli_fail(error);
    const struct process process = {
        .id = 1, .pid = 1, .host = "host", .command = "java", .release = "made up"};
    const struct thread thread = {1, &process, 1, "main"};
    log_writer_add_process(log, &process);
    log_writer_add_thread(log, &thread);
    add_ops(log, &thread, argc > 2 ? g_ascii_strtoll(argv[2], NULL, 10) : NO_OP);
    bool written = log_writer_finish(log, ENDING_FINISHED, 0, &error);
    log_writer_free(log);
    return written ? EXIT_SUCCESS : cli_fail(error);
}
