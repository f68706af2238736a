/* The recorded call, as statements for Call.java and Array.java. */
#include "reports/export/java/call.h"

#include "analysis/judge/error_bounds.h"
#include "analysis/ops/semantics.h"
#include "base/text.h"
#include "reports/export/java/text.h"

#include <inttypes.h>
#include <math.h>

#define CHAINED "\n                "

enum {
    LITERAL_ELEMENTS = 256,
    /* In all. A string takes 8 bytes of its method's 64 KB. */
    LITERAL_BUDGET = 2048,
    /* So that a name or an error fits in a constant, however it is encoded. */
    TEXT_BYTES = 4096,
};

struct call {
    FILE *out;
    struct log_reader *reader;
    const struct op *op;
    GPtrArray *large;
    int64_t literals_left;
};

/* For a text that the reproducer prints. */
static void write_text(FILE *out, const char *text)
{
    g_autofree char *safe = text_for_terminal(text);
    java_string(out, safe, (gssize)strnlen(safe, TEXT_BYTES));
}

static void write_arguments(FILE *out, const struct op *op)
{
    for (const char *const *name = (const char *[]){"i", "t", "b", "d", NULL}; *name; name++) {
        struct elements list;
        if (!op_argument(op, *name, &list) || !list.length)
            continue;
        fprintf(out, STATEMENT "call.%sArgs(", *name);
        java_literals(out, &list, 0);
        fputs(");\n", out);
    }
    if (op->has_rng)
        fprintf(out, STATEMENT "call.rng(%" PRId64 "L, %" PRId64 "L);\n", op->rng[0], op->rng[1]);
}

static void write_outcome(FILE *out, const struct op *op)
{
    if (java_is_shapes_only(op))
        fputs(STATEMENT "call.shapesOnly();\n", out);
    if (op->status == OP_OK)
        return;
    g_autofree char *outcome = g_ascii_strup(op_status_name(op->status), -1);
    fprintf(out, STATEMENT "call.recorded(Call.Outcome.%s, ", outcome);
    write_text(out, op->error ?: "");
    fputs(");\n", out);
}

static gboolean same_content(gconstpointer a, gconstpointer b)
{
    return ((const struct array *)a)->content == ((const struct array *)b)->content;
}

static bool write_literals(struct call *call, const struct array *array)
{
    const struct layout *layout = array->layout;
    if (layout->length > MIN(LITERAL_ELEMENTS, call->literals_left))
        return false;
    struct elements elements;
    g_autofree void *values = log_reader_values(call->reader, array, &elements);
    if (!values || !java_has_literals(&elements))
        return false;
    call->literals_left -= layout->length;
    fprintf(call->out, CHAINED ".%s(", layout->dtype->kind == DTYPE_STRING ? "strings" : "values");
    java_literals(call->out, &elements, layout->rank ? layout->shape[layout->rank - 1] : 0);
    fputc(')', call->out);
    return true;
}

static void write_values(struct call *call, struct array *array)
{
    if (write_literals(call, array))
        return;
    guint index;
    if (!g_ptr_array_find_with_equal_func(call->large, array, same_content, &index)) {
        index = call->large->len;
        g_ptr_array_add(call->large, array);
    }
    fprintf(call->out, CHAINED ".base64(Values.array%u())", index);
}

/* What oplog-compare would allow this op on equal inputs. */
static void write_rounding(struct call *call, unsigned position)
{
    const struct op *op = call->op;
    struct fingerprint storage;
    const struct array *output = &op->arrays[OUTPUTS][position];
    double allowed = fingerprint_read(call->reader, output, &storage)
                         ? error_bound_on_equal_inputs(call->reader, op, output->layout, storage.l2)
                         : 0;
    if (allowed > 0 && isfinite(allowed))
        fprintf(call->out, CHAINED ".rounding(%.2e)", allowed);
}

static uint64_t address_of(const struct array *array)
{
    return array->buffer + (uint64_t)array->start;
}

static void write_layout(FILE *out, const char *method, const struct array *array)
{
    const struct layout *layout = array->layout;
    g_autofree char *type = g_ascii_strup(layout->dtype->name, -1);
    g_autoptr(GString) lists = g_string_new("\"");
    layout_append_list(lists, layout->shape, layout->rank);
    g_string_append(lists, "\", \"");
    layout_append_list(lists, layout->strides, layout->rank);
    fprintf(out, STATEMENT "call.%s(Type.%s, %s\", '%c')", method, type, lists->str, layout->order);
    if (!layout->length)
        fputs(".empty()", out);
    else if (array->buffer)
        fprintf(out, ".at(0x%" PRIx64 "L)", address_of(array));
}

static void write_array(struct call *call, enum side side, unsigned position)
{
    const struct op *op = call->op;
    struct array *array = &op->arrays[side][position];
    const char *method = side == INPUTS && semantics_is_earlier_output(op, position)
                             ? "earlierOutput"
                         : side == INPUTS ? "input"
                                          : "output";
    write_layout(call->out, method, array);
    if (!java_needs_values(op, side, position)) {
        fputs(array->layout->length ? "; // its values do not matter\n" : ";\n", call->out);
        return;
    }
    write_values(call, array);
    if (side == OUTPUTS)
        write_rounding(call, position);
    fputs(";\n", call->out);
}

void java_write_call(FILE *out, struct log_reader *reader, const struct op *op, GPtrArray *large)
{
    fputs(
        "final class Reproducer {\n"
        "    public static void main(String[] arguments) {\n"
        "        System.exit(Launcher.launch(Reproducer::call, arguments));\n"
        "    }\n\n"
        "    /** Arrays have a type, shape, strides and order. Values are in row-major order. */\n"
        "    static Call call() {\n"
        "        Call call = new Call(",
        out);
    write_text(out, op->name);
    fputs(");\n", out);
    if (!java_is_custom(op))
        java_write_entry(out, op);
    write_arguments(out, op);
    struct call call = {out, reader, op, large, LITERAL_BUDGET};
    for (enum side side = INPUTS; side < SIDES; side++)
        for (unsigned i = 0; i < op->counts[side]; i++)
            write_array(&call, side, i);
    write_outcome(out, op);
    fputs("        return call;\n    }\n}\n", out);
}

void java_write_values(FILE *out, struct log_reader *reader, const GPtrArray *large)
{
    if (!large->len)
        return;
    fputs("\nfinal class Values {\n", out);
    for (guint i = 0; i < large->len && !ferror(out); i++) {
        struct elements elements;
        g_autofree void *values = log_reader_values(reader, large->pdata[i], &elements);
        if (!values)
            return;
        fprintf(out, "    static String[] array%u() { return ", i);
        java_base64(out, &elements);
        fputs("; }\n", out);
    }
    fputs("}\n", out);
}
