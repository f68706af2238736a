/* A legacy op or a sort, as the parameters that LegacyEntry.java passes to its entry point. */
#include "nd4j/entries.h"
#include "nd4j/legacy_ops.h"
#include "reports/export/java/call.h"
#include "reports/export/java/text.h"

enum { NUMBER_POSITION = 1 };

static bool is_sort(const struct entry *entry)
{
    return g_str_equal(entry->name, "sort") || g_str_equal(entry->name, "sortTad");
}

/* Any convention will do: the parameters come in the same order, and Java works out their form. */
static bool find_entry(const struct op *op, struct entry *found)
{
    g_autoptr(GArray) entries = entries_new();
    const struct entry *entry = entries_find(entries, op->entry, CONVENTION_BUFFER);
    if (entry)
        *found = *entry;
    return entry && (entry->spec.kind == ENTRY_LEGACY || is_sort(entry));
}

/* How many of its operands have exactly that use. */
static unsigned count_uses(const struct entry *entry, unsigned use)
{
    unsigned count = 0;
    for (size_t i = 0; i < MAX_ENTRY_OPERANDS; i++)
        count += entry->spec.operands[i].form != FORM_NONE && entry->spec.operands[i].use == use;
    return count;
}

static bool check_argument(const struct op *op, const char *name, size_t least, GError **error)
{
    struct elements list;
    return (op_argument(op, name, &list) && list.length >= least) ||
           fail(error, "the log lacks its argument %s", name);
}

static bool check_arrays(const struct op *op, const struct entry *entry, GError **error)
{
    unsigned in_place = count_uses(entry, USE_INPUT | USE_OUTPUT);
    unsigned inputs = count_uses(entry, USE_INPUT) + in_place;
    if (op->counts[INPUTS] != inputs)
        return fail(error, "it has %u inputs, and %s takes %u", op->counts[INPUTS], entry->name,
                    inputs);
    /* Outputs are recorded when an op returns. */
    if (op->counts[OUTPUTS] == 0 && (op->status == OP_CRASHED || op->status == OP_UNFINISHED))
        return in_place ||
               fail(error,
                    "it %s, so the log lacks the type, shape and strides of its output, which a "
                    "legacy op must be given; --format npy exports its inputs",
                    op->status == OP_CRASHED ? "crashed" : "never ended");
    return op->counts[OUTPUTS] == 1 ||
           fail(error, "it has %u outputs, and %s takes 1", op->counts[OUTPUTS], entry->name);
}

bool java_check_entry(const struct op *op, GError **error)
{
    struct entry entry;
    if (!find_entry(op, &entry))
        return fail(error,
                    "only custom ops, legacy ops, sort and sortTad can be, and this one ran "
                    "through %s; choose another with --op or --from",
                    op->entry);
    if (!is_sort(&entry) && legacy_op_number(entry.spec.family, op->name) == NO_LEGACY_OP)
        return fail(error, "%s has no op of that name", entry.name);
    if (entry.spec.rng && !op->has_rng)
        return fail(error, "the log lacks the state of its random generator");
    return check_arrays(op, &entry, error) &&
           (!count_uses(&entry, USE_DIMENSIONS) ||
            check_argument(op, entries_argument_name(USE_DIMENSIONS), 0, error)) &&
           (!entry.scalars[0].name || check_argument(op, entry.scalars[0].name, 1, error));
}

static void write_parameters(FILE *out, const struct entry *entry)
{
    const char *words[MAX_CALL_ARGS] = {NULL}, *arrays[MAX_ENTRY_OPERANDS] = {NULL};
    unsigned array_count = 0, inputs = 0;
    for (size_t i = 0; i < MAX_ENTRY_OPERANDS && entry->spec.operands[i].form != FORM_NONE; i++) {
        const struct operand_spec *operand = &entry->spec.operands[i];
        const char *word = entries_argument_name(operand->use);
        if (!word)
            word = arrays[array_count++] = operand->use == USE_OUTPUT ? "z" : inputs++ ? "y" : "x";
        words[operand->data] = word;
    }
    if (!is_sort(entry))
        words[NUMBER_POSITION] = "number";
    if (entry->spec.rng)
        words[entry->spec.rng] = "rng";
    if (entry->scalars[0].name)
        words[entry->scalars[0].position] = "flag";

    /* It takes the sub-arrays of its first two arrays. */
    g_autofree char *sub_arrays =
        arrays[1] ? g_strdup_printf("x.tads, %s.tads", arrays[1]) : g_strdup("x.tads");
    if (entry->sub_arrays)
        words[entry->sub_arrays] = sub_arrays;

    const char *separator = "";
    for (size_t position = 0; position < MAX_CALL_ARGS; position++)
        if (words[position]) {
            fprintf(out, "%s%s", separator, words[position]);
            separator = ", ";
        }
}

static void write_list(FILE *out, const struct op *op, const char *name)
{
    struct elements list;
    if (!op_argument(op, name, &list))
        return;
    g_autofree char *type = g_ascii_strup(list.dtype->name, -1);
    fprintf(out, STATEMENT "call.%s(Type.%s, ", name, type);
    java_literals(out, &list, 0);
    fputs(");\n", out);
}

void java_write_entry(FILE *out, const struct op *op)
{
    struct entry entry;
    if (!find_entry(op, &entry))
        return;
    fprintf(out, STATEMENT "call.entry(\"%s\", \"", entry.name);
    write_parameters(out, &entry);
    fputs("\");\n", out);
    if (!is_sort(&entry))
        fprintf(out, STATEMENT "call.number(%d);\n", legacy_op_number(entry.spec.family, op->name));
    write_list(out, op, entries_argument_name(USE_DIMENSIONS));
    write_list(out, op, entries_argument_name(USE_EXTRA));
    struct elements flag;
    if (entry.scalars[0].name && op_argument(op, entry.scalars[0].name, &flag))
        fprintf(out, STATEMENT "call.flag(%s); // %s\n",
                elements_number(&flag, 0) != 0 ? "true" : "false", entry.scalars[0].name);
}
