/*
 * Writes the log of a made-up training run, for benchmarks. Usage: made_up_run LOG OPS
 * plain|noisy|other|stacks
 *
 * A step is 50 ops. Each reads the last one's result and one of the weights, and writes 16 floats
 * that no op wrote before. A noisy run is off by an ulp in every result, and has the last two ops
 * of each step fused into one. The other run has those ops, and from its tenth on other results.
 * The last kind is plain, but each of its ops comes from a line of its own.
 */
#include "base/cli.h"
#include "store/write/writer.h"

#include <math.h>
#include <stdio.h>

enum { STEP_OPS = 50, LENGTH = 16, BUFFERS = 8, COMMIT_OPS = 20000 };

static const char *const names[] = {"matmul",  "add",        "tanh",    "multiply",
                                    "softmax", "old_assign", "subtract"};

static struct array add_array(struct log_writer *log, guint32 seed, bool noisy, uint64_t buffer)
{
    float values[LENGTH];
    uint64_t state = seed;
    for (int i = 0; i < LENGTH; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        values[i] = (float)(state >> 40) / 0x1p23F - 1;
        if (noisy && i % 3 == 0)
            values[i] = nextafterf(values[i], 2);
    }
    struct layout layout = {0, dtype_named("float32"), LENGTH, 'c', 1, {LENGTH}, {1}};
    struct elements elements = {layout.dtype, LENGTH, (const uint8_t *)values, sizeof values};
    return (struct array){log_writer_layout(log, &layout), log_writer_content(log, &elements),
                          .buffer = (buffer + 1) * 4096, .buffer_bytes = sizeof values};
}

static struct stack *add_stack(struct log_writer *log, int place)
{
    struct stack *stack = stack_new();
    const struct frame frames[] = {
        {g_intern_string("org.deeplearning4j.Layer"), g_intern_string("activate"), NULL, place},
        {g_intern_string("Train"), g_intern_string("main"), g_intern_string("Train.java"),
         1 + place / STEP_OPS},
    };
    g_array_append_vals(stack->frames, frames, G_N_ELEMENTS(frames));
    *stack = (struct stack){place + 1, stack->frames, stack->native, .site = 0, .caller = 1};
    log_writer_add_stack(log, stack);
    return stack;
}

static void add_ops(struct log_writer *log, const struct thread *thread, guint32 count,
                    const char *kind)
{
    bool other = g_str_equal(kind, "other"), noisy = other || g_str_equal(kind, "noisy");
    g_autoptr(GPtrArray) stacks = g_ptr_array_new_with_free_func((GDestroyNotify)stack_free);
    struct array weights[STEP_OPS], last = add_array(log, G_MAXUINT32, false, 0);
    for (int place = 0; place < STEP_OPS; place++) {
        weights[place] = add_array(log, G_MAXUINT32 - 1 - place, false, BUFFERS + place);
    }
    while (stacks->len < (g_str_equal(kind, "stacks") ? count : STEP_OPS))
        g_ptr_array_add(stacks, add_stack(log, (int)stacks->len));
    for (guint32 number = 0, id = 0; number < count; number++) {
        guint32 place = number % STEP_OPS;
        if (noisy && place == STEP_OPS - 2)
            continue;
        g_autoptr(Op) op = op_new();
        bool fused = noisy && place == STEP_OPS - 1;
        *op = (struct op){.id = id++,
                          .iteration = NO_ITERATION,
                          .thread = thread,
                          .name =
                              g_intern_string(fused ? "fused" : names[place % G_N_ELEMENTS(names)]),
                          .entry = g_intern_string("execCustomOp2"),
                          .start_ns = number * 1000LL,
                          .duration_ns = 900,
                          .cpu_ns = 800,
                          .stack = stacks->pdata[number % stacks->len]};
        op_add_array(op, INPUTS, &last);
        op_add_array(op, INPUTS, &weights[place]);
        last = add_array(log, other && number >= 10 ? number + count : number, noisy,
                         number % BUFFERS);
        op_add_array(op, OUTPUTS, &last);
        log_writer_add_op(log, op, false);
        if (id % COMMIT_OPS == 0)
            log_writer_commit(log, NULL);
    }
}

int main(int argc, char **argv)
{
    g_set_prgname("made_up_run");
    g_autoptr(GError) error = NULL;
    guint64 count;
    if (argc != 4 || !g_ascii_string_to_unsigned(argv[2], 10, 1, G_MAXINT32, &count, NULL)) {
        cli_say("usage: made_up_run LOG OPS plain|noisy|other|stacks");
        return EXIT_UNUSABLE;
    }
    struct log_writer *log = log_writer_create(
        argv[1], &(struct log_options){.keep_values = true, .budget = INT64_MAX}, &error);
    if (!log)
        return cli_fail(error);
    const struct process process = {
        .id = 1, .pid = 1, .host = "host", .command = "java Train", .release = "made up"};
    const struct thread thread = {1, &process, 1, "main"};
    log_writer_add_process(log, &process);
    log_writer_add_thread(log, &thread);
    add_ops(log, &thread, count, argv[3]);
    bool written = log_writer_finish(log, ENDING_FINISHED, 0, &error);
    log_writer_free(log);
    return written ? EXIT_SUCCESS : cli_fail(error);
}
