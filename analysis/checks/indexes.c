/* Indexes out of range, which libnd4j's gathers and scatters mostly follow without a look. */
#include "analysis/checks/check.h"
#include "analysis/ops/semantics.h"

#include <string.h>

#define KEY "index"

/* The indexes of one op, and what they choose among. They take turns through the `sizes`. */
struct lookup {
    int input;               /* that holds them, or -1 if they are arguments */
    struct elements numbers; /* those arguments */
    int axis;                /* of the first size; -1 if they count sub-arrays */
    int count;
    int64_t sizes[LAYOUT_MAX_RANK];
};

enum plan { PLAN_NONE, PLAN_MADE, PLAN_LACKS_VALUES };

static const struct layout *layout_of(const struct op *op, enum side side, unsigned position)
{
    return position < op->counts[side] ? op->arrays[side][position].layout : NULL;
}

static struct elements numbers_from(struct elements numbers, size_t first)
{
    first = MIN(first, numbers.length);
    return (struct elements){numbers.dtype, numbers.length - first,
                             numbers.data + first * numbers.dtype->size,
                             numbers.bytes - first * numbers.dtype->size};
}

static enum plan along(const struct layout *table, double axis, double count, struct lookup *lookup)
{
    if (table && axis < 0)
        axis += table->rank;
    if (!table || !(axis >= 0 && count >= 1 && axis + count <= table->rank))
        return PLAN_NONE;
    lookup->axis = (int)axis;
    lookup->count = (int)count;
    for (int i = 0; i < lookup->count; i++)
        lookup->sizes[i] = table->shape[lookup->axis + i];
    return PLAN_MADE;
}

/* The axis is a third input or the first iArg. With no second input, the other iArgs index. */
static enum plan plan_gather(struct log_reader *reader, const struct op *op, struct lookup *lookup)
{
    struct elements arguments = {0};
    double axis =
        op_argument(op, "i", &arguments) && arguments.length ? elements_number(&arguments, 0) : 0;
    struct content given;
    if (op->counts[INPUTS] > 2 && !log_reader_content(reader, &op->arrays[INPUTS][2], &given))
        return PLAN_LACKS_VALUES;
    if (op->counts[INPUTS] > 2)
        axis = given.summary.min;
    if (op->counts[INPUTS] < 2 && !arguments.length)
        return PLAN_NONE;
    if (op->counts[INPUTS] < 2)
        *lookup = (struct lookup){.input = -1, .numbers = numbers_from(arguments, 1)};
    return along(layout_of(op, INPUTS, 0), axis, 1, lookup);
}

static enum plan plan_rows(G_GNUC_UNUSED struct log_reader *reader, const struct op *op,
                           struct lookup *lookup)
{
    return along(layout_of(op, INPUTS, 0), 0, 1, lookup);
}

/* With more inputs, the last one chooses among the others. */
static enum plan plan_embedding(struct log_reader *reader, const struct op *op,
                                struct lookup *lookup)
{
    if (op->counts[INPUTS] <= 2)
        return plan_rows(reader, op, lookup);
    int tables = (int)op->counts[INPUTS] - 1;
    *lookup = (struct lookup){tables, .axis = -1, .count = 1, .sizes = {tables}};
    return PLAN_MADE;
}

/* The last dimension of the indexes spells one place. */
static enum plan plan_coordinates_in(const struct layout *table, const struct op *op,
                                     struct lookup *lookup)
{
    const struct layout *indexes = layout_of(op, INPUTS, lookup->input);
    double count = indexes && indexes->rank ? (double)indexes->shape[indexes->rank - 1] : 0;
    return along(table, 0, count, lookup);
}

static enum plan plan_coordinates(G_GNUC_UNUSED struct log_reader *reader, const struct op *op,
                                  struct lookup *lookup)
{
    return plan_coordinates_in(layout_of(op, INPUTS, 0), op, lookup);
}

/* The table is the output. An op that crashed has none, but its third input is the shape. */
static enum plan plan_new_table(struct log_reader *reader, const struct op *op,
                                struct lookup *lookup)
{
    lookup->input = 0;
    if (layout_of(op, OUTPUTS, 0) || !layout_of(op, INPUTS, 2))
        return plan_coordinates_in(layout_of(op, OUTPUTS, 0), op, lookup);
    struct elements shape;
    g_autofree void *values = log_reader_values(reader, &op->arrays[INPUTS][2], &shape);
    if (!values || !shape.dtype->size)
        return PLAN_LACKS_VALUES;
    struct layout table = {.rank = (int)MIN(shape.length, LAYOUT_MAX_RANK)};
    for (int i = 0; i < table.rank; i++)
        table.shape[i] = (int64_t)CLAMP(elements_number(&shape, i), 0, 0x1p62);
    return plan_coordinates_in(&table, op, lookup);
}

/* Its iArgs are an operation, a count and the dimensions of a part, then a count and indexes. */
static enum plan plan_parts(G_GNUC_UNUSED struct log_reader *reader, const struct op *op,
                            struct lookup *lookup)
{
    const struct layout *table = layout_of(op, INPUTS, 0);
    struct elements arguments;
    if (!table || !table->length || !op_argument(op, "i", &arguments) || arguments.length < 2)
        return PLAN_NONE;
    struct elements rest = numbers_from(arguments, 2);
    double rank = elements_number(&arguments, 1);
    if (!(rank >= 1 && rank <= (double)rest.length))
        return PLAN_NONE;
    int64_t parts = table->length;
    for (size_t i = 0; i < (size_t)rank; i++) {
        if (!along(table, elements_number(&rest, i), 1, lookup))
            return PLAN_NONE;
        parts /= lookup->sizes[0];
    }
    *lookup = (struct lookup){-1, numbers_from(rest, (size_t)rank + 1), -1, 1, {parts}};
    return PLAN_MADE;
}

/* The output has one part for each index, which tells how long a part is. */
static enum plan plan_pull(G_GNUC_UNUSED struct log_reader *reader, const struct op *op,
                           struct lookup *lookup)
{
    const struct layout *table = layout_of(op, INPUTS, 0), *parts = layout_of(op, OUTPUTS, 0);
    struct elements indexes;
    if (!table || !parts || !op_argument(op, "indexes", &indexes) || !indexes.length ||
        parts->length < (int64_t)indexes.length)
        return PLAN_NONE;
    int64_t part = parts->length / (int64_t)indexes.length;
    *lookup = (struct lookup){-1, indexes, -1, 1, {table->length / part}};
    return PLAN_MADE;
}

typedef enum plan planner(struct log_reader *reader, const struct op *op, struct lookup *lookup);

static planner *const planners[INDEXINGS] = {
    [INDEXING_GATHER] = plan_gather,       [INDEXING_EMBEDDING] = plan_embedding,
    [INDEXING_ROWS] = plan_rows,           [INDEXING_COORDINATES] = plan_coordinates,
    [INDEXING_NEW_TABLE] = plan_new_table, [INDEXING_PARTS] = plan_parts,
    [INDEXING_PULL] = plan_pull,
};

static struct bad_index bad_index_at(const struct lookup *lookup, int turn)
{
    return (struct bad_index){.input = lookup->input,
                              .axis = lookup->axis < 0 ? -1 : lookup->axis + turn,
                              .size = lookup->sizes[turn]};
}

static bool find_in_values(const struct lookup *lookup, const struct elements *indexes,
                           struct bad_index *bad)
{
    size_t first = 0, wrong = 0;
    for (size_t i = indexes->length; indexes->dtype->size && i-- > 0;) {
        double index = elements_number(indexes, i);
        if (index < 0 || index >= (double)lookup->sizes[i % lookup->count]) {
            first = i;
            wrong++;
        }
    }
    if (!wrong)
        return false;
    *bad = bad_index_at(lookup, (int)(first % lookup->count));
    bad->wrong = wrong;
    bad->count = indexes->length;
    bad->element = first;
    bad->dtype = indexes->dtype;
    size_t size;
    const uint8_t *value = elements_at(indexes, first, &size);
    memcpy(bad->value, value, size);
    return true;
}

/* A summary settles most ops without their values. */
static bool find_in_input(struct check *check, const struct op *op, const struct lookup *lookup,
                          struct bad_index *bad)
{
    const struct layout *layout = layout_of(op, INPUTS, lookup->input);
    struct content content;
    if (!layout || !layout->length)
        return false;
    if (!log_reader_content(check->reader, &op->arrays[INPUTS][lookup->input], &content)) {
        check->warnings.without_values++;
        return false;
    }
    int shortest = 0, longest = 0;
    for (int i = 1; i < lookup->count; i++) {
        shortest = lookup->sizes[i] < lookup->sizes[shortest] ? i : shortest;
        longest = lookup->sizes[i] > lookup->sizes[longest] ? i : longest;
    }
    const struct summary *summary = &content.summary;
    if (summary->min >= 0 && summary->max < (double)lookup->sizes[shortest])
        return false;
    struct elements indexes;
    g_autofree void *values = log_reader_elements(check->reader, layout, &content, &indexes);
    if (values)
        return find_in_values(lookup, &indexes, bad);
    if (summary->min >= 0 && summary->max < (double)lookup->sizes[longest]) {
        check->warnings.without_values++;
        return false;
    }
    *bad = bad_index_at(lookup, longest);
    bad->extreme = summary->min < 0 ? summary->min : summary->max;
    return true;
}

static bool check_op(const struct op_header *op_header, void *data)
{
    struct check *check = data;
    planner *known = planners[semantics_of(op_header->name)->indexing];
    g_autoptr(Op) op = known ? log_reader_op(check->reader, op_header->id) : NULL;
    struct lookup lookup = {.input = 1};
    enum plan plan = op ? known(check->reader, op, &lookup) : PLAN_NONE;
    check->warnings.without_values += plan == PLAN_LACKS_VALUES;
    if (plan != PLAN_MADE)
        return check_has_time(check);
    struct warning warning = {.kind = WARNING_BOUNDS, .trouble = TROUBLE_INDEX};
    bool found = lookup.input < 0 ? find_in_values(&lookup, &lookup.numbers, &warning.bad_index)
                                  : find_in_input(check, op, &lookup, &warning.bad_index);
    if (found && !check_is_repeat(check, op, KEY))
        check_report(check, op, KEY, warning);
    return check_has_time(check);
}

void check_indexes(struct check *check)
{
    scan_ops(check->reader, 0, INT64_MAX, check_op, check);
}
