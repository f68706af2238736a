/* What a reproducer needs of a log, and what a Java class can hold. */
#include "analysis/ops/semantics.h"
#include "base/units.h"
#include "reports/export/java/call.h"

#include <inttypes.h>

enum {
    /* A method has 64 KB of code, and an array takes up to 45 bytes of it. */
    MAX_ARRAYS = 1000,
    /* A list is one constant of 64 KB, and a number takes up to 26 bytes of it. */
    MAX_ARGUMENTS = 2000,
    /* javac holds the source in memory several times over. */
    MAX_VALUE_BYTES = 128 << 20,
};

bool java_is_shapes_only(const struct op *op)
{
    return g_str_equal(op->entry, "calculateOutputShapes2");
}

bool java_is_custom(const struct op *op)
{
    return g_str_equal(op->entry, "execCustomOp2") || java_is_shapes_only(op);
}

bool java_needs_values(const struct op *op, enum side side, unsigned position)
{
    if (!op->arrays[side][position].layout->length)
        return false;
    return side == INPUTS ? semantics_reading(op, position) != IGNORES
                          : op->status == OP_OK && semantics_writes(op);
}

static bool check_kind(const struct op *op, GError **error)
{
    if (strchr(op->name, '#'))
        return fail(error, "libnd4j has no name for it");
    if (op->partial)
        return fail(error, "some of its arguments or arrays were lost; record it again");
    /* Only its name is known, and to call it with nothing would be another call. */
    if (java_is_shapes_only(op) && op->status != OP_FAILED)
        return fail(error, "its shape calculation never ended, so the log lacks its inputs");
    return java_is_custom(op) || java_check_entry(op, error);
}

static bool check_counts(const struct op *op, GError **error)
{
    unsigned arrays = op->counts[INPUTS] + op->counts[OUTPUTS];
    if (arrays > MAX_ARRAYS)
        return fail(error, "it has %u arrays, and the limit is %d; use --format jsonl", arrays,
                    MAX_ARRAYS);
    for (guint i = 0; op->arguments && i < op->arguments->len; i++) {
        size_t length = argument_elements(&g_array_index(op->arguments, struct argument, i)).length;
        if (length > MAX_ARGUMENTS)
            return fail(error,
                        "it has a list of %zu arguments, and the limit is %d; use --format "
                        "jsonl",
                        length, MAX_ARGUMENTS);
    }
    return true;
}

static bool lacks(const struct op *op, enum side side, unsigned position, GError **error)
{
    const char *which = side_noun(side);
    enum missing missing = op->arrays[side][position].missing;
    if (missing != MISSING_NOTHING && missing != MISSING_OMITTED)
        return fail(error, "%s %u is marked %s%s", which, position, missing_name(missing),
                    missing == MISSING_LOST ? "; record it again" : "");
    return fail(error,
                "the values of %s %u were not kept; record again with oplog-bpf --values "
                "full --from %" PRId64 " --to %" PRId64,
                which, position, op->id, op->id);
}

static bool check_values(struct log_reader *reader, const struct op *op, GError **error)
{
    g_autoptr(GHashTable) counted = g_hash_table_new(g_int64_hash, g_int64_equal);
    int64_t bytes = 0;
    for (enum side side = INPUTS; side < SIDES; side++)
        for (unsigned i = 0; i < op->counts[side]; i++) {
            struct array *array = &op->arrays[side][i];
            struct content content;
            if (array->layout && !java_needs_values(op, side, i))
                continue;
            if (!array->layout || !log_reader_content(reader, array, &content) || !content.offset)
                return log_reader_check(reader, error) && lacks(op, side, i, error);
            if (g_hash_table_add(counted, &array->content) &&
                __builtin_add_overflow(bytes, content.bytes, &bytes))
                bytes = INT64_MAX;
        }
    g_autofree char *size = units_format_size(bytes), *limit = units_format_size(MAX_VALUE_BYTES);
    return bytes <= MAX_VALUE_BYTES ||
           fail(error, "its values take %s, and the limit is %s; record it on smaller arrays", size,
                limit);
}

bool java_check(struct log_reader *reader, const struct op *op, GError **error)
{
    if (check_kind(op, error) && check_counts(op, error) && check_values(reader, op, error))
        return true;
    g_prefix_error(error, "op %" PRId64 " (%s) cannot be reproduced: ", op->id, op->name);
    return false;
}
