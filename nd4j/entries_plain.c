/* The functions of libnd4j that compute, but take no op's number or hash. */
#include "nd4j/entries.h"

#define IN_PLACE (USE_INPUT | USE_OUTPUT)
#define EVERY_CONVENTION CONVENTIONS
/* No argument stands here, so the probe keeps in it how many targets tear() has. */
#define SPARE (MAX_CALL_ARGS - 1)

/* clang-format off */
static const struct {
    const char *name;
    enum convention convention;
    unsigned sub_arrays;
    struct operand_spec operands[MAX_ENTRY_OPERANDS];
    struct scalar_spec scalars[2];
} known[] = {
    {"sort", EVERY_CONVENTION,
     .operands = {{FORM_POINTER, IN_PLACE, .data = 1, .shape = 2}},
     .scalars = {{"descending", 5, "bool"}}},
    {"sortTad", EVERY_CONVENTION, .sub_arrays = 7,
     .operands = {{FORM_LIST, USE_DIMENSIONS, .data = 5, .count = 6, .flags = ARRAY_INT32},
                  {FORM_POINTER, IN_PLACE, .data = 1, .shape = 2}},
     .scalars = {{"descending", 9, "bool"}}},
    {.name = "pullRows", .convention = CONVENTION_BUFFER,
     .operands = {{FORM_LIST, USE_INDEXES, .data = 8, .count = 7, .flags = ARRAY_INT64},
                  {FORM_BUFFER, USE_INPUT, .data = 1, .shape = 2},
                  {FORM_BUFFER, USE_OUTPUT, .data = 4, .shape = 5}}},
    {.name = "pullRows", .convention = CONVENTION_POINTER,
     .operands = {{FORM_LIST, USE_INDEXES, .data = 10, .count = 9, .flags = ARRAY_INT64},
                  {FORM_POINTER, USE_INPUT, .data = 1, .shape = 2},
                  {FORM_POINTER, USE_OUTPUT, .data = 5, .shape = 6}}},
    {.name = "tear", .convention = CONVENTION_BUFFER,
     .operands = {{FORM_BUFFER, USE_INPUT, .data = 1, .shape = 2},
                  {FORM_ALIKE, USE_OUTPUT, .data = 4, .shape = 5, .count = SPARE, .other = 2}}},
    {.name = "tear", .convention = CONVENTION_POINTER,
     .operands = {{FORM_POINTER, USE_INPUT, .data = 1, .shape = 2},
                  {FORM_ALIKE, USE_OUTPUT, .data = 5, .shape = 6, .count = SPARE, .other = 2}}},
    {.name = "shuffle", .convention = EVERY_CONVENTION,
     .operands = {{FORM_MAP, USE_MAP, .data = 10, .shape = 2, .other = 11},
                  {FORM_POINTERS, IN_PLACE, .data = 1, .shape = 2, .count = 9}}},
    {"average", EVERY_CONVENTION,
     .operands = {{FORM_POINTER, USE_OUTPUT, .data = 5, .shape = 6},
                  {FORM_ALIKE, IN_PLACE, .data = 1, .shape = 2, .count = 9}},
     .scalars = {{"propagate", 11, "bool"}}},
    {.name = "accumulate", .convention = EVERY_CONVENTION,
     .operands = {{FORM_ALIKE, USE_INPUT, .data = 1, .shape = 2, .count = 9},
                  {FORM_POINTER, IN_PLACE, .data = 5, .shape = 6}}},
    {"scatterUpdate", EVERY_CONVENTION,
     .operands = {{FORM_POINTER, USE_INDEXES, .data = 15, .shape = 16},
                  {FORM_PICKED_PARTS, IN_PLACE, .data = 3, .shape = 4, .count = 2, .other = 15},
                  {FORM_PARTS, USE_INPUT, .data = 9, .shape = 10, .count = 2}},
     .scalars = {{"operation", 1, "int32"}}},
    {"convertTypes", EVERY_CONVENTION,
     .operands = {{FORM_CONVERTED, USE_INPUT, .data = 2, .count = 3, .other = 1},
                  {FORM_CONVERTED, USE_OUTPUT, .data = 5, .count = 3, .other = 4}},
     .scalars = {{"from", 1, "int32"}, {"to", 4, "int32"}}},
    {.name = "inspectArray", .convention = EVERY_CONVENTION,
     .operands = {{FORM_POINTER, USE_INPUT, .data = 1, .shape = 2}}},
};
/* clang-format on */

/* ND4J itself calls few of these, or none. They are listed by name, so that the gap shows. */
static const char *const opaque[] = {
    "execCustomOp",       "execCustomOpWithScope", "executeFlatGraph",   "specialConcat",
    "sortByKey",          "sortByValue",           "sortTadByKey",       "sortTadByValue",
    "sortCooIndices",     "estimateThreshold",     "ravelMultiIndex",    "unravelIndex",
    "encodeBitmap",       "decodeBitmap",          "executeStoredGraph", "execAggregate",
    "execAggregateBatch", "batchExecutor",         "encodeThresholdP1",  "encodeThresholdP2Int",
    "encodeThresholdP3",  "decodeThreshold",
};

void entries_add_plain(GArray *entries, enum convention convention)
{
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        if (known[i].convention != convention && known[i].convention != EVERY_CONVENTION)
            continue;
        struct entry entry = {.name = g_intern_string(known[i].name),
                              .convention = convention,
                              .spec = {.kind = ENTRY_PLAIN},
                              .sub_arrays = known[i].sub_arrays};
        memcpy(entry.spec.operands, known[i].operands, sizeof known[i].operands);
        memcpy(entry.scalars, known[i].scalars, sizeof known[i].scalars);
        g_array_append_val(entries, entry);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(opaque); i++) {
        struct entry entry = {g_intern_string(opaque[i]),
                              convention,
                              {ENTRY_PLAIN, .operands = {{.form = FORM_OPAQUE, .use = IN_PLACE}}},
                              .optional = true};
        g_array_append_val(entries, entry);
    }
}
