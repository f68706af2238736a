#include "nd4j/entries.h"

#include "nd4j/legacy_ops.h"

/*
 * A legacy entry point takes an unused pointer, the op's number, and then what its signature
 * spells:
 *
 *   x, y, z  arrays; in a scalar op y is the scalar
 *   d        the dimensions, an array too
 *   e        extraParams
 *   r        the RandomGenerator
 *   b        biasCorrected
 *   t        the shapeInfo and offsets of x's sub-arrays along those dimensions, and then of z's or
 * y's
 */
static const struct {
    const char *name;
    enum family family;
    const char *signature;
} legacy_entries[] = {
    {"execTransformFloat", FAMILY_TRANSFORM_FLOAT, "xze"},
    {"execTransformSame", FAMILY_TRANSFORM_SAME, "xze"},
    {"execTransformBool", FAMILY_TRANSFORM_BOOL, "xze"},
    {"execTransformAny", FAMILY_TRANSFORM_ANY, "xze"},
    {"execTransformStrict", FAMILY_TRANSFORM_STRICT, "xze"},
    {"execPairwiseTransform", FAMILY_PAIRWISE_TRANSFORM, "xyze"},
    {"execPairwiseTransformBool", FAMILY_PAIRWISE_BOOL, "xyze"},
    {"execBroadcast", FAMILY_BROADCAST, "xyzd"},
    {"execBroadcastBool", FAMILY_BROADCAST_BOOL, "xyzed"},
    {"execScalar", FAMILY_SCALAR, "xzye"},
    {"execScalarBool", FAMILY_SCALAR_BOOL, "xzye"},
    {"execScalarTad", FAMILY_SCALAR, "xzyedt"},
    {"execScalarBoolTad", FAMILY_SCALAR_BOOL, "xzyedt"},
    {"execReduceFloat", FAMILY_REDUCE_FLOAT, "xez"},
    {"execReduceSame", FAMILY_REDUCE_SAME, "xez"},
    {"execReduceBool", FAMILY_REDUCE_BOOL, "xez"},
    {"execReduceLong", FAMILY_REDUCE_LONG, "xez"},
    {"execReduceFloat2", FAMILY_REDUCE_FLOAT, "xezd"},
    {"execReduceSame2", FAMILY_REDUCE_SAME, "xezd"},
    {"execReduceBool2", FAMILY_REDUCE_BOOL, "xezd"},
    {"execReduceLong2", FAMILY_REDUCE_LONG, "xezd"},
    {"execIndexReduceScalar", FAMILY_INDEX_REDUCE, "xez"},
    {"execIndexReduce", FAMILY_INDEX_REDUCE, "xezd"},
    {"execReduce3Scalar", FAMILY_REDUCE3, "xeyz"},
    {"execReduce3", FAMILY_REDUCE3, "xeyz"},
    {"execReduce3Tad", FAMILY_REDUCE3, "xeyzd"},
    {"execReduce3All", FAMILY_REDUCE3, "xeyzdt"},
    {"execSummaryStatsScalar", FAMILY_SUMMARY_STATS, "xezb"},
    {"execSummaryStats", FAMILY_SUMMARY_STATS, "xezb"},
    {"execSummaryStatsTad", FAMILY_SUMMARY_STATS, "xezdb"},
    {"execRandom", FAMILY_RANDOM, "rze"},
    {"execRandom2", FAMILY_RANDOM, "rxze"},
    {"execRandom3", FAMILY_RANDOM, "rxyze"},
};

enum { FIRST_LEGACY_OPERAND = 2, CONTEXT = 2 };

static const struct entry_spec custom_op = {
    .kind = ENTRY_CUSTOM,
    .rng = CONTEXT,
    .returns_status = true,
    .operands =
        {
            {.form = FORM_CONTEXT_ARGS, .use = USE_I_ARGS, .data = CONTEXT},
            {.form = FORM_CONTEXT_ARGS, .use = USE_T_ARGS, .data = CONTEXT},
            {.form = FORM_CONTEXT_ARGS, .use = USE_B_ARGS, .data = CONTEXT},
            {.form = FORM_CONTEXT_ARGS, .use = USE_D_ARGS, .data = CONTEXT},
            {.form = FORM_CONTEXT_ARRAYS, .use = USE_INPUT, .data = CONTEXT},
            {.form = FORM_CONTEXT_BETA, .use = USE_INPUT, .data = CONTEXT},
            {.form = FORM_CONTEXT_ARRAYS, .use = USE_OUTPUT, .data = CONTEXT},
        },
};

/* Java calls this before a custom op whose outputs it has yet to make. beta6 has no dArgs. */
static const struct entry_spec output_shapes = {
    .kind = ENTRY_SHAPES,
    .operands =
        {
            {FORM_LIST, USE_I_ARGS, .data = 7, .count = 8, .flags = ARRAY_INT64},
            {FORM_LIST, USE_T_ARGS, .data = 5, .count = 6, .flags = ARRAY_FLOAT64},
            {FORM_LIST, USE_B_ARGS, .data = 9, .count = 10, .flags = ARRAY_BOOL},
            {FORM_POINTERS, USE_INPUT, .data = 2, .shape = 3, .count = 4},
            {FORM_LIST, USE_D_ARGS, .data = 11, .count = 12, .flags = ARRAY_INT32},
        },
};
enum { OUTPUT_SHAPES_D_ARGS = 4 };

static const struct {
    enum form form;
    unsigned positions; /* that an array takes up */
} conventions[CONVENTIONS] = {
    [CONVENTION_BUFFER] = {FORM_BUFFER, 3},
    [CONVENTION_POINTER] = {FORM_POINTER, 4},
};

static void read_signature(struct entry *entry, const char *signature)
{
    struct operand_spec *operand = entry->spec.operands, *extra = NULL;
    unsigned position = FIRST_LEGACY_OPERAND, x_shape = 0, z_shape = 0;
    for (const char *letter = signature; *letter; letter++) {
        if (*letter == 'r') {
            entry->spec.rng = position++;
        } else if (*letter == 't') {
            entry->sub_arrays = position;
        } else if (*letter == 'b') {
            entry->scalars[0] = (struct scalar_spec){"bias_corrected", position++, "bool"};
        } else if (*letter == 'e') {
            *(extra = operand++) =
                (struct operand_spec){.form = FORM_EXTRA, .use = USE_EXTRA, .data = position++};
        } else {
            enum use use = *letter == 'z'   ? USE_OUTPUT
                           : *letter == 'd' ? USE_DIMENSIONS
                                            : USE_INPUT;
            *operand++ = (struct operand_spec){.form = conventions[entry->convention].form,
                                               .use = use,
                                               .data = position,
                                               .shape = position + 1};
            x_shape = *letter == 'x' ? position + 1 : x_shape;
            z_shape = *letter == 'z' ? position + 1 : z_shape;
            position += conventions[entry->convention].positions;
        }
    }
    if (extra) {
        extra->shape = z_shape;
        extra->other = x_shape;
    }
}

GArray *entries_new(void)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(struct entry));
    for (enum convention convention = 0; convention < CONVENTIONS; convention++) {
        struct entry custom = {
            .name = g_intern_string("execCustomOp2"), .convention = convention, .spec = custom_op};
        g_array_append_val(entries, custom);
        struct entry shapes = {.name = g_intern_string("calculateOutputShapes2"),
                               .convention = convention,
                               .spec = output_shapes};
        if (convention == CONVENTION_POINTER)
            shapes.spec.operands[OUTPUT_SHAPES_D_ARGS].form = FORM_NONE;
        g_array_append_val(entries, shapes);
        entries_add_plain(entries, convention);
        for (size_t i = 0; i < G_N_ELEMENTS(legacy_entries); i++) {
            struct entry entry = {
                .name = g_intern_string(legacy_entries[i].name),
                .convention = convention,
                .spec = {.kind = ENTRY_LEGACY, .family = legacy_entries[i].family}};
            read_signature(&entry, legacy_entries[i].signature);
            g_array_append_val(entries, entry);
        }
    }
    entries_add_blas(entries);
    return entries;
}

const struct entry *entries_find(const GArray *entries, const char *name,
                                 enum convention convention)
{
    for (guint i = 0; i < entries->len; i++) {
        const struct entry *entry = &g_array_index(entries, struct entry, i);
        if (entry->name == name &&
            (entry->convention == convention || entry->convention == CONVENTION_BLAS))
            return entry;
    }
    return NULL;
}

const char *entries_argument_name(unsigned use)
{
    static const char *const names[] = {
        [USE_I_ARGS] = "i",
        [USE_T_ARGS] = "t",
        [USE_B_ARGS] = "b",
        [USE_D_ARGS] = "d",
        [USE_DIMENSIONS] = "dimensions",
        [USE_EXTRA] = "extra",
        [USE_INDEXES] = "indexes",
        [USE_MAP] = "map",
    };
    return use < G_N_ELEMENTS(names) ? names[use] : NULL;
}
