#include "replay/trial.h"

#include "analysis/ops/overlap.h"
#include "analysis/ops/semantics.h"
#include "store/model/strided_copy.h"

#include <sys/mman.h>

enum {
    ALIGNMENT = 64, /* an array keeps its own, on which the order of a vectorised sum may depend */
    MARGIN = 256,   /* of zeros around each block */
    PAGE = 4096,
    STRING_ROOM = 1 << 16,
    /* A larger block that is mostly gaps is not filled with zeros, but given back. */
    SPARSE_BYTES = 16 << 20,
};
#define MOST_BYTES (1LL << MOST_SPAN_BITS)

/* An array or argument on its way into the shared memory. */
struct item {
    struct shared_array shared;
    struct range range; /* at the addresses that tell which items share memory */
    uint64_t address;
    struct elements values;
    bool is_gapless; /* from its first element on */
};

/* Items whose ranges meet, with their margins. */
struct block {
    int64_t offset, bytes;
    int64_t filled_from, filled_to; /* what an input will fill without a gap */
};

struct stage {
    const struct specimen *specimen;
    struct variation variation;
    GArray *items, *blocks;
    GPtrArray *memory;
    int64_t bytes, value_bytes;
};

static struct item *add_item(struct stage *stage, enum role role)
{
    struct item *item = &g_array_index(g_array_set_size(stage->items, stage->items->len + 1),
                                       struct item, stage->items->len - 1);
    item->shared.role = role;
    return item;
}

/* An op that writes strings may need more room than it did. */
static int64_t string_bytes(const struct specimen *specimen, const struct array *array)
{
    struct content content = {0};
    log_reader_content(specimen->reader, array, &content);
    return 2 * CLAMP(content.bytes, 0, MOST_BYTES) + array->layout->length * 8 + STRING_ROOM;
}

static bool add_array(struct stage *stage, enum side side, unsigned position)
{
    const struct op *op = stage->specimen->op;
    struct item *item = add_item(stage, side == OUTPUTS                             ? ROLE_OUTPUT
                                        : semantics_is_earlier_output(op, position) ? ROLE_MEMORY
                                                                                    : ROLE_INPUT);
    struct layout *layout = &item->shared.layout;
    struct array array =
        variation_of_array(stage->specimen, stage->variation, side, position, layout);
    if (!array.layout)
        return true;
    g_strlcpy(item->shared.dtype, layout->dtype->name, sizeof item->shared.dtype);
    if (layout->length > MOST_BYTES / (int64_t)sizeof(double))
        return false;
    item->address = array.buffer;
    item->range = view_range(&array);
    item->is_gapless = layout->dtype->size && item->range.low == item->address && layout->length &&
                       view_is_dense(&array);
    if (layout->length && layout->dtype->kind == DTYPE_STRING)
        item->range.high =
            item->range.low + string_bytes(stage->specimen, &op->arrays[side][position]);
    stage->value_bytes += layout->length * (int64_t)layout->dtype->size;
    if (item->range.high - item->range.low >= MOST_BYTES || item->range.low > item->range.high)
        return false;
    item->values =
        variation_of_values(stage->specimen, stage->variation, side, position, stage->memory);
    return true;
}

static void add_argument(struct stage *stage, const struct argument *argument)
{
    struct item *item = add_item(stage, ROLE_ARGUMENT);
    item->values =
        variation_of_argument(stage->specimen, stage->variation, argument, stage->memory);
    int64_t length = (int64_t)item->values.length;
    item->shared.layout = (struct layout){0, item->values.dtype, length, 'c', 1, {length}, {1}};
    g_strlcpy(item->shared.name, argument->name, sizeof item->shared.name);
    g_strlcpy(item->shared.dtype, item->values.dtype->name, sizeof item->shared.dtype);
    item->address = (1ULL << 63) + ((uint64_t)stage->items->len << MOST_SPAN_BITS);
    item->range = (struct range){item->address, item->address + item->values.bytes + 1};
}

static int by_address(gconstpointer first, gconstpointer second)
{
    const struct item *a = *(struct item *const *)first, *b = *(struct item *const *)second;
    return (a->range.low > b->range.low) - (a->range.low < b->range.low);
}

static int64_t round_up(int64_t bytes, int64_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

/* Gives the items their offsets, so that those that overlapped still do. False if that is too much.
 */
static bool place_items(struct stage *stage)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (guint i = 0; i < stage->items->len; i++)
        if (g_array_index(stage->items, struct item, i).range.high)
            g_ptr_array_add(sorted, &g_array_index(stage->items, struct item, i));
    g_ptr_array_sort(sorted, by_address);
    struct item **items = (struct item **)sorted->pdata;
    stage->bytes = round_up(
        (int64_t)(sizeof(struct op_request) + stage->items->len * sizeof(struct shared_array)),
        ALIGNMENT);
    for (guint first = 0, end; first < sorted->len && stage->bytes < MOST_BYTES; first = end) {
        uint64_t low = items[first]->range.low / ALIGNMENT * ALIGNMENT,
                 high = items[first]->range.high;
        for (end = first + 1; end < sorted->len && items[end]->range.low < high; end++)
            high = MAX(high, items[end]->range.high);
        struct block block = {stage->bytes,
                              .bytes = round_up((int64_t)(high - low) + 2LL * MARGIN, ALIGNMENT)};
        for (guint i = first; i < end; i++) {
            items[i]->shared.first = stage->bytes + MARGIN + (int64_t)(items[i]->address - low);
            items[i]->shared.room = (int64_t)(items[i]->range.high - items[i]->address);
            if (items[i]->is_gapless && items[i]->values.data) {
                block.filled_from = items[i]->shared.first;
                block.filled_to = block.filled_from + items[i]->shared.room;
            }
        }
        g_array_append_val(stage->blocks, block);
        stage->bytes += block.bytes;
    }
    return stage->bytes < MOST_BYTES;
}

static void clear_block(const struct stage *stage, uint8_t *memory, struct block block)
{
    int64_t end = block.offset + block.bytes, inner = round_up(block.offset, PAGE);
    if (block.bytes < SPARSE_BYTES + 2 * stage->value_bytes) {
        int64_t from = block.filled_from ?: end, to = block.filled_to ?: end;
        memset(memory + block.offset, 0, from - block.offset);
        memset(memory + to, 0, end - to);
        return;
    }
    memset(memory + block.offset, 0, PAGE);
    madvise(memory + inner, (end - inner) / PAGE * PAGE, MADV_REMOVE);
    memset(memory + end - PAGE, 0, PAGE);
}

static struct strided_copy way_through(const struct shared_array *array)
{
    const struct layout *layout = &array->layout;
    struct strided_copy way = {.first = array->first};
    for (int i = layout->rank; i-- > 0;)
        strided_copy_add(&way, layout->shape[i],
                         layout->shape[i] > 1 ? layout->strides[i] * (int64_t)layout->dtype->size
                                              : 0);
    return way;
}

static void write_item(const struct item *item, uint8_t *memory)
{
    if (!item->values.data || !item->values.length)
        return;
    struct strided_copy way = way_through(&item->shared);
    if (item->values.dtype->size)
        strided_copy_scatter(&way, item->values.data, memory, item->values.dtype->size);
    else
        memcpy(memory + item->shared.first, item->values.data, item->values.bytes);
}

static bool is_read(const struct stage *stage, guint index)
{
    const struct op *op = stage->specimen->op;
    return index < op->counts[INPUTS] && semantics_reading(op, index) != IGNORES;
}

static void write_request(const struct stage *stage, uint8_t *memory)
{
    const struct op *op = stage->specimen->op;
    struct op_request *request = (struct op_request *)memory;
    *request = (struct op_request){.rng = {op->rng[0], op->rng[1]}, .count = stage->items->len};
    g_strlcpy(request->entry, op->entry, sizeof request->entry);
    g_strlcpy(request->name, op->name, sizeof request->name);
    for (guint i = 0; i < stage->blocks->len; i++)
        clear_block(stage, memory, g_array_index(stage->blocks, struct block, i));
    /* Where arrays share memory, what the op reads must prevail. */
    for (int are_read = false; are_read <= true; are_read++) {
        for (guint i = 0; i < stage->items->len; i++) {
            const struct item *item = &g_array_index(stage->items, struct item, i);
            request->arrays[i] = item->shared;
            if (is_read(stage, i) == are_read)
                write_item(item, memory);
        }
    }
}

static struct elements read_output(const struct shared_array *array, const uint8_t *memory,
                                   GBytes **owner)
{
    const struct layout *layout = &array->layout;
    if (!layout->dtype || !layout->length)
        return (struct elements){.dtype = layout->dtype};
    size_t size = layout->dtype->size;
    struct elements output = {layout->dtype, layout->length, NULL, layout->length * size};
    if (!size) {
        uint64_t text;
        memcpy(&text, memory + array->first + layout->length * sizeof text, sizeof text);
        output.bytes =
            MIN((uint64_t)array->room, (layout->length + 1) * sizeof text + MIN(text, MOST_BYTES));
    }
    uint8_t *data = g_malloc(output.bytes);
    *owner = g_bytes_new_take(data, output.bytes);
    struct strided_copy way = way_through(array);
    if (!size || strided_copy_is_straight(&way, size))
        memcpy(data, memory + array->first, output.bytes);
    else
        strided_copy_copy(&way, memory, data, size);
    output.data = data;
    return elements_are_sound(&output) ? output : (struct elements){0};
}

static bool add_items(struct stage *stage)
{
    const struct op *op = stage->specimen->op;
    for (enum side side = INPUTS; side < SIDES; side++)
        for (unsigned i = 0; i < op->counts[side]; i++)
            if (!add_array(stage, side, i))
                return false;
    for (guint i = 0; op->arguments && i < op->arguments->len; i++)
        add_argument(stage, &g_array_index(op->arguments, struct argument, i));
    return true;
}

struct trial *trial_run(struct worker *worker, const struct specimen *specimen,
                        struct variation variation, int64_t timeout_ns)
{
    g_autoptr(GArray) items = g_array_new(FALSE, TRUE, sizeof(struct item));
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(struct block));
    g_autoptr(GPtrArray) varied = g_ptr_array_new_with_free_func(g_free);
    struct stage stage = {specimen, variation, items, blocks, .memory = varied};
    uint8_t *memory =
        add_items(&stage) && place_items(&stage) ? worker_memory(worker, stage.bytes) : NULL;
    if (!memory)
        return NULL;
    write_request(&stage, memory);
    const struct op *op = specimen->op;
    struct trial trial = {worker_run(worker, timeout_ns),
                          g_new0(struct elements, op->counts[OUTPUTS]),
                          g_new0(GBytes *, op->counts[OUTPUTS]), op->counts[OUTPUTS]};
    for (unsigned i = 0; trial.reply.outcome == OUTCOME_RETURNED && i < op->counts[OUTPUTS]; i++)
        trial.outputs[i] =
            read_output(&g_array_index(items, struct item, op->counts[INPUTS] + i).shared, memory,
                        &trial.memory[i]);
    return g_memdup2(&trial, sizeof trial);
}

void trial_free(struct trial *trial)
{
    g_free(trial->outputs);
    for (unsigned i = 0; i < trial->count; i++)
        g_bytes_unref(trial->memory[i]);
    g_free(trial->memory);
    g_free(trial);
}
