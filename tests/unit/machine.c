#include "tests/unit/machine.h"

#include <math.h>
#include <stdio.h>

enum { FIRST_ADDRESS = 1 << 20, ALIGNMENT = 64, MOST_LINES = 1000 };

static const char *const kernel_names[KERNELS] = {
    "mul_scalar", "add", "matmul", "reduce_sum", "relu", "relu_bp", "copy", "distribution_gaussian",
};

const char *machine_log(int run)
{
    return run == A ? "a.db" : "b.db";
}

struct machine *machine_new(int run, struct machine_options options)
{
    /* That is ample, and gets small pages, which are much quicker under the sanitizers. */
    const struct log_options keeping = {
        .keep_values = !options.summaries, .budget = 4 << 20, .keep = KEEP_FIRST};
    (void)remove(machine_log(run));
    struct machine machine = {
        .options = options,
        .writer = options.no_log ? NULL : sample_writer(machine_log(run), &keeping),
        .thread = &sample_thread,
        .line = 1,
        .noise = g_rand_new_with_seed_array((guint32[]){options.seed, run}, 2),
        .buffers = g_ptr_array_new_with_free_func(g_free),
        .stacks = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)stack_free),
        .next_address = (uint64_t)FIRST_ADDRESS << run,
    };
    return g_memdup2(&machine, sizeof machine);
}

void machine_end(struct machine *machine, enum ending ending)
{
    if (machine->writer) {
        assert_true(log_writer_finish(machine->writer, ending, 0, NULL));
        assert_false(log_writer_totals(machine->writer).over_budget);
        log_writer_free(machine->writer);
    }
    g_rand_free(machine->noise);
    g_ptr_array_unref(machine->buffers);
    g_hash_table_unref(machine->stacks);
    g_free(machine);
}

void machine_finish(struct machine *machine)
{
    machine_end(machine, ENDING_FINISHED);
}

int matrix_length(struct matrix matrix)
{
    return matrix.rows * matrix.columns;
}

static float *cell(struct matrix matrix, int row, int column)
{
    return &matrix.memory[matrix.offset + row * matrix.row_stride + column * matrix.column_stride];
}

float *matrix_at(struct matrix matrix, int index)
{
    return cell(matrix, index / matrix.columns, index % matrix.columns);
}

struct matrix matrix_transposed(struct matrix matrix)
{
    return (struct matrix){matrix.memory,  matrix.address, matrix.bytes,         matrix.offset,
                           matrix.columns, matrix.rows,    matrix.column_stride, matrix.row_stride};
}

struct matrix matrix_alternate(struct matrix matrix, int first)
{
    matrix.offset += first * matrix.column_stride;
    matrix.columns /= 2;
    matrix.column_stride *= 2;
    return matrix;
}

struct array matrix_array(struct matrix matrix, struct layout *layout)
{
    *layout = (struct layout){.dtype = dtype_named("float32"),
                              .length = matrix_length(matrix),
                              .order = matrix.row_stride < matrix.column_stride ? 'f' : 'c',
                              .rank = 2,
                              .shape = {matrix.rows, matrix.columns},
                              .strides = {matrix.row_stride, matrix.column_stride}};
    return (struct array){layout, .missing = MISSING_OMITTED, .buffer = matrix.address,
                          .buffer_bytes = matrix.bytes,
                          .start = matrix.offset * (int64_t)sizeof(float)};
}

struct matrix machine_zeros(struct machine *machine, int rows, int columns)
{
    bool column_major = machine->options.column_major;
    uint64_t bytes = sizeof(float) * rows * columns;
    struct matrix matrix = {
        g_malloc0(bytes),           machine->next_address,  bytes, 0, rows, columns,
        column_major ? 1 : columns, column_major ? rows : 1};
    g_ptr_array_add(machine->buffers, matrix.memory);
    machine->next_address += (bytes / ALIGNMENT + 1) * ALIGNMENT;
    return matrix;
}

static void draw(struct matrix matrix, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (int i = 0; i < matrix_length(matrix); i++)
        *matrix_at(matrix, i) = (float)g_rand_double_range(random, -1, 1);
}

struct matrix machine_data(struct machine *machine, int rows, int columns, guint32 seed)
{
    struct matrix matrix = machine_zeros(machine, rows, columns);
    draw(matrix, seed);
    return matrix;
}

static float compute(const struct call *call, int row, int column)
{
    float total = 0;
    switch (call->kernel) {
    case SCALE:
        return call->t * *cell(call->x, row, column);
    case ADD:
        return *cell(call->x, row, column) + call->t * *cell(call->y, row, column);
    case MATMUL:
        for (int i = 0; i < call->x.columns; i++)
            total += *cell(call->x, row, i) * *cell(call->y, i, column);
        return call->t * total;
    case SUM:
        for (int i = 0; i < call->x.columns; i++)
            total += *cell(call->x, row, i);
        return total;
    case RELU:
    case RELU_BP:
        return *cell(call->x, row, column) > call->t
                   ? *cell(call->kernel == RELU ? call->x : call->y, row, column)
                   : 0;
    default:
        return *cell(call->x, row, column);
    }
}

static float with_noise(struct machine *machine, float value)
{
    int ulps = g_rand_int_range(machine->noise, -machine->options.ulps, machine->options.ulps + 1);
    for (int i = 0; value != 0 && i < abs(ulps); i++)
        value = nextafterf(value, ulps > 0 ? INFINITY : -INFINITY);
    return value;
}

static void execute(struct machine *machine, const struct call *call)
{
    struct matrix z = call->z;
    /* Apart from z, which may be an input too. */
    g_autofree float *results = g_new(float, matrix_length(z));
    if (call->kernel == GAUSSIAN)
        draw(z, (guint32)call->t);
    bool exact = call->kernel == RELU || call->kernel == RELU_BP || call->kernel == COPY;
    for (int i = 0; i < matrix_length(z); i++) {
        float value = call->kernel == GAUSSIAN ? *matrix_at(z, i)
                                               : compute(call, i / z.columns, i % z.columns);
        results[i] = exact ? value : with_noise(machine, value);
    }
    for (int i = 0; i < matrix_length(z); i++)
        *matrix_at(z, i) = results[i];
    if (call->spoil)
        call->spoil(z, call->context);
}

static void record(struct machine *machine, struct op *op, enum side side, struct matrix matrix)
{
    if (!matrix.memory)
        return;
    struct layout layout;
    struct array array = matrix_array(matrix, &layout);
    array.layout = log_writer_layout(machine->writer, &layout);
    if (!machine->options.no_values) {
        size_t length = matrix_length(matrix);
        g_autofree float *values = g_new(float, length);
        for (size_t i = 0; i < length; i++)
            values[i] = *matrix_at(matrix, (int)i);
        array.missing = MISSING_NOTHING;
        array.content = log_writer_content(
            machine->writer, &(struct elements){layout.dtype, length, (const uint8_t *)values,
                                                length * sizeof(float)});
    }
    op_add_array(op, side, &array);
}

static const struct stack *current_stack(struct machine *machine)
{
    gpointer key = GINT_TO_POINTER(machine->line * MOST_LINES + machine->library_line);
    struct stack *stack = g_hash_table_lookup(machine->stacks, key);
    if (stack)
        return stack;
    const struct frame frames[] = {
        {g_intern_string("org.deeplearning4j.Layer"), g_intern_string("fit"),
         g_intern_string("Layer.java"), machine->library_line},
        {g_intern_string("app.Demo"), g_intern_string("main"), g_intern_string("Demo.java"),
         machine->line},
    };
    g_hash_table_insert(machine->stacks, key, stack = stack_new());
    g_array_append_vals(stack->frames, frames, G_N_ELEMENTS(frames));
    stack->id = g_hash_table_size(machine->stacks);
    stack->site = 0;
    stack->caller = 1;
    log_writer_add_stack(machine->writer, stack);
    return stack;
}

struct matrix machine_call(struct machine *machine, struct call call)
{
    if (!call.z.memory)
        call.z = machine_zeros(machine, call.x.rows,
                               call.kernel == SUM      ? 1
                               : call.kernel == MATMUL ? call.y.columns
                                                       : call.x.columns);
    if (!machine->writer) {
        execute(machine, &call);
        return call.z;
    }
    g_autoptr(Op) op = sample_op(machine->id++, call.name ?: kernel_names[call.kernel]);
    op->thread = machine->thread;
    op->stack = current_stack(machine);
    op->status = call.status;
    op->test = machine->test ? log_writer_test(machine->writer, machine->test) : NULL;
    /* Java seeds the generator that it hands to every op from the clock. */
    op->has_rng = true;
    op->rng[0] = call.kernel == GAUSSIAN ? (int64_t)call.t : g_rand_int(machine->noise);
    if (!call.hides_t && call.kernel != GAUSSIAN)
        op_add_argument(op, "t", &ELEMENTS("float64", double, call.t));
    record(machine, op, INPUTS, call.x);
    record(machine, op, INPUTS, call.y);
    if (call.lists_z)
        record(machine, op, INPUTS, call.z);
    if (call.status == OP_OK) {
        execute(machine, &call);
        record(machine, op, OUTPUTS, call.z);
    }
    log_writer_add_op(machine->writer, op, false);
    return call.z;
}

struct comparison *machine_compare_with(struct comparison_options options)
{
    g_autoptr(GError) error = NULL;
    options.tolerance.rtol = options.tolerance.rtol ?: DEFAULT_RTOL;
    options.most_rows = options.most_rows ?: MOST_LINES;
    struct comparison *comparison = comparison_new(
        (char *[]){(char *)machine_log(A), (char *)machine_log(B)}, &options, &error);
    assert_string_equal(error ? error->message : "", "");
    return comparison;
}

struct comparison *machine_compare(const struct tolerance *tolerance)
{
    return machine_compare_with(
        (struct comparison_options){.tolerance = tolerance ? *tolerance : (struct tolerance){0}});
}
