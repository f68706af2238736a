#include "user/ops/gather.h"

#include "base/cursor.h"
#include "base/memory.h"
#include "nd4j/data_types.h"
#include "store/model/strided_copy.h"
#include "user/ops/memory_limit.h"

G_STATIC_ASSERT(MAX_RANK == LAYOUT_MAX_RANK);

/* With strides of 0, or that overlap, a few bytes can stand for billions of elements. */
enum { MAX_REPEATED_BYTES = 256 << 20 };

bool gather_layout(const struct array_event *header, struct layout *layout)
{
    *layout = (struct layout){.dtype = data_type_flagged(header->flags),
                              .length = !(header->flags & ARRAY_EMPTY),
                              .order = header->order == 'f' ? 'f' : 'c',
                              .rank = header->rank};
    if (!layout->dtype || header->rank > MAX_RANK)
        return false;
    for (int i = 0; i < layout->rank; i++) {
        layout->shape[i] = header->dimensions[i].size;
        layout->strides[i] = header->dimensions[i].stride;
        if (__builtin_mul_overflow(layout->length, layout->shape[i], &layout->length))
            return false;
    }
    return layout_is_sound(layout);
}

static uint64_t most_bytes(const struct array_event *header)
{
    return MIN(MAX_ARRAY_BYTES, header->runs * header->run_bytes + MAX_REPEATED_BYTES);
}

static void *allocate(uint64_t bytes)
{
    return memory_limit_allows(bytes) ? memory_try(bytes) : NULL;
}

static bool plan_strided_copy(const struct array_event *header, const struct layout *layout,
                              struct strided_copy *strided_copy)
{
    int64_t size = (int64_t)layout->dtype->size, run_step = (int64_t)header->run_bytes;
    *strided_copy = (struct strided_copy){.first = (int64_t)header->run_lead};
    for (int i = layout->rank - 1; i >= 0; i--) {
        int64_t step = run_step;
        if (header->inner >> i & 1
                ? __builtin_mul_overflow(layout->shape[i] > 1 ? layout->strides[i] : 0, size, &step)
                : __builtin_mul_overflow(run_step, layout->shape[i], &run_step))
            return false;
        strided_copy_add(strided_copy, layout->shape[i], step);
    }
    return strided_copy_stays_within(strided_copy,
                                     (int64_t)(header->runs * header->run_bytes) - size);
}

static enum missing gather_numbers(const struct array_event *header, const struct layout *layout,
                                   const uint8_t *copied, struct elements *elements, void **owned)
{
    size_t size = layout->dtype->size;
    struct strided_copy strided_copy;
    if ((uint64_t)layout->length > most_bytes(header) / size)
        return MISSING_TOO_LARGE;
    if (!plan_strided_copy(header, layout, &strided_copy))
        return MISSING_UNREADABLE;
    elements->bytes = layout->length * size;
    if (strided_copy_is_straight(&strided_copy, size)) {
        elements->data = copied + strided_copy.first;
        return MISSING_NOTHING;
    }
    elements->data = *owned = allocate(elements->bytes);
    if (!*owned)
        return MISSING_TOO_LARGE;
    strided_copy_copy(&strided_copy, copied, *owned, size);
    return MISSING_NOTHING;
}

/*
 * A buffer of strings does not say how many it holds, and a view may show fewer. The count is the
 * one at which the offsets and the text that they span fill the buffer. A buffer with room to spare
 * has no such count: there the strings are taken to be the array's own, if it is not a view.
 */
static bool find_strings(const struct array_event *header, const struct layout *layout,
                         struct elements *buffer)
{
    struct cursor offsets = cursor_over(buffer->data, buffer->bytes);
    uint64_t own_bytes = 0, before = 0;
    for (size_t count = 0; !offsets.failed; count++) {
        uint64_t text_bytes = cursor_uint(&offsets, sizeof text_bytes);
        if (text_bytes > cursor_left(&offsets) || text_bytes < before)
            break;
        before = text_bytes;
        buffer->length = count;
        if (text_bytes == cursor_left(&offsets) && elements_are_sound(buffer))
            return true;
        if (count == (size_t)layout->length)
            own_bytes = offsets.position + text_bytes;
    }
    buffer->length = layout->length;
    buffer->bytes = own_bytes;
    return header->start == 0 && elements_are_sound(buffer);
}

static enum missing gather_strings(const struct array_event *header, const struct layout *layout,
                                   const uint8_t *copied, struct elements *elements, void **owned)
{
    struct elements buffer = {layout->dtype, 0, copied, header->runs * header->run_bytes};
    struct strided_copy strided_copy = {.first = header->start};
    for (int i = layout->rank - 1; i >= 0; i--)
        strided_copy_add(&strided_copy, layout->shape[i], layout->strides[i]);
    if (!find_strings(header, layout, &buffer) ||
        !strided_copy_stays_within(&strided_copy, (int64_t)buffer.length - 1))
        return MISSING_UNREADABLE;

    /* Twice along the strides: to measure, and then to copy. */
    uint64_t most = most_bytes(header);
    if ((uint64_t)layout->length > most / sizeof(uint64_t))
        return MISSING_TOO_LARGE;
    size_t head = (layout->length + 1) * sizeof(uint64_t), size;
    int64_t index[MAX_RANK] = {0}, offset = strided_copy.first;
    elements->bytes = head;
    do {
        elements_at(&buffer, offset, &size);
        elements->bytes += size;
    } while (elements->bytes <= most && strided_copy_advance(&strided_copy, 0, index, &offset));
    uint64_t *end = elements->bytes <= most ? allocate(elements->bytes) : NULL;
    if (!end)
        return MISSING_TOO_LARGE;
    elements->data = *owned = end;
    *end = 0;
    do {
        const uint8_t *text = elements_at(&buffer, offset, &size);
        memcpy((uint8_t *)*owned + head + end[0], text, size);
        end[1] = end[0] + size;
        end++;
    } while (strided_copy_advance(&strided_copy, 0, index, &offset));
    return MISSING_NOTHING;
}

bool gather_reorders(const struct array_event *header, const struct layout *layout)
{
    struct strided_copy strided_copy;
    size_t size = layout->dtype->size;
    return size && layout->length && (uint64_t)layout->length <= most_bytes(header) / size &&
           plan_strided_copy(header, layout, &strided_copy) &&
           !strided_copy_is_straight(&strided_copy, size);
}

enum missing gather_elements(const struct array_event *header, const struct layout *layout,
                             const uint8_t *copied, struct elements *elements, void **owned)
{
    *elements = (struct elements){.dtype = layout->dtype, .length = layout->length};
    *owned = NULL;
    if (layout->length == 0)
        return MISSING_NOTHING;
    return (layout->dtype->kind == DTYPE_STRING ? gather_strings : gather_numbers)(
        header, layout, copied, elements, owned);
}
