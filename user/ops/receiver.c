#include "user/ops/receiver.h"

#include "base/memory.h"
#include "nd4j/entries.h"
#include "user/ops/content_cache.h"
#include "user/ops/gather.h"
#include "user/ops/memory_limit.h"

/* An argument is stored as JSON too, and SQLite refuses a row of 10^9 bytes. */
enum { MAX_ARGUMENT_NUMBERS = 1 << 24 };

/* malloc() maps a block of over 32 MB afresh each time, and its faults cost more than its copy. */
enum { MAX_SPARE_BYTES = 256 << 20 };

struct receiver {
    struct log_writer *writer;
    struct content_cache *content_cache;
    uint64_t promised_bytes; /* allocated for arrays, but not yet filled and so not yet taken */
    uint8_t *spare;          /* from an earlier array, or NULL */
    uint64_t spare_bytes;
};

static const char *const array_losses[MISSING_KINDS] = {
    [MISSING_UNREADABLE] = "arrays that could not be read from the process",
    [MISSING_TOO_LARGE] = "arrays too large to copy",
};

struct receiver *receiver_new(struct log_writer *writer)
{
    struct receiver receiver = {.writer = writer, .content_cache = content_cache_new()};
    return g_memdup2(&receiver, sizeof receiver);
}

void receiver_free(struct receiver *receiver)
{
    content_cache_free(receiver->content_cache);
    g_free(receiver->spare);
    g_free(receiver);
}

void arrival_clear(struct arrival *arrival)
{
    g_free(arrival->copied);
}

static void add_bits(struct op *op, const char *name, const struct elements *packed, uint64_t count)
{
    count = MIN(count, packed->bytes * 8);
    g_autofree uint8_t *flags = g_malloc(count);
    for (size_t i = 0; i < count; i++)
        flags[i] = packed->data[i / 8] >> i % 8 & 1;
    op_add_argument(op, name, &(struct elements){dtype_named("bool"), count, flags, count});
}

static void add_argument(struct op *op, const struct array_event *header, enum missing missing,
                         const struct elements *elements)
{
    const char *name = entries_argument_name(header->use);
    if (missing == MISSING_ABSENT)
        return;
    if (missing || !name || !elements->dtype->size ||
        MAX(elements->length, header->bits) > MAX_ARGUMENT_NUMBERS)
        op->partial = true;
    else if (header->bits)
        add_bits(op, name, elements, header->bits);
    else
        op_add_argument(op, name, elements);
}

static enum missing store_content(struct receiver *receiver, const struct array_event *header,
                                  const uint8_t *copied, struct array *array)
{
    int64_t *content =
        gather_reorders(header, array->layout)
            ? content_cache_content(receiver->content_cache, header, array->layout, copied)
            : &array->content;
    if (*content && !log_writer_reuse(receiver->writer, *content,
                                      array->layout->length * (int64_t)array->layout->dtype->size))
        *content = 0;
    struct elements elements;
    g_autofree void *gathered = NULL;
    enum missing missing =
        *content ? MISSING_NOTHING
                 : gather_elements(header, array->layout, copied, &elements, &gathered);
    if (!*content && !missing)
        *content = log_writer_content(receiver->writer, &elements);
    array->content = *content;
    return missing;
}

static void release_copy(struct receiver *receiver, struct arrival *arrival)
{
    receiver->promised_bytes -=
        arrival->header.runs * arrival->header.run_bytes - arrival->copied_bytes;
    if (!receiver->spare && arrival->capacity <= MAX_SPARE_BYTES) {
        receiver->spare = g_steal_pointer(&arrival->copied);
        receiver->spare_bytes = arrival->capacity;
    }
    g_clear_pointer(&arrival->copied, g_free);
}

/* Ends the array being received, with all its bytes or with the reason why there are none. */
static void end_array(struct receiver *receiver, struct arrival *arrival, const uint8_t *copied,
                      enum missing missing)
{
    const struct array_event *header = &arrival->header;
    struct layout layout;
    bool shaped = header->state < ARRAY_ABSENT && gather_layout(header, &layout);
    if (!shaped && header->state < ARRAY_ABSENT)
        missing = MISSING_UNREADABLE;

    if (header->use != USE_INPUT && header->use != USE_OUTPUT) {
        struct elements elements = {0};
        g_autofree void *gathered = NULL;
        if (!missing)
            missing = gather_elements(header, &layout, copied, &elements, &gathered);
        add_argument(arrival->op, header, missing, &elements);
    } else {
        struct array array = {
            .layout = shaped ? log_writer_layout(receiver->writer, &layout) : NULL,
            .buffer = header->buffer,
            .buffer_bytes = header->buffer_bytes,
            .start = header->start,
            .identity = header->identity,
        };
        array.missing = missing
                            ?: array.layout ? store_content(receiver, header, copied, &array)
                                            : MISSING_ABSENT;
        op_add_array(arrival->op, header->use == USE_INPUT ? INPUTS : OUTPUTS, &array);
        if (array_losses[array.missing])
            log_writer_add_loss(
                receiver->writer,
                &(struct loss){LOSS_ARRAYS, array_losses[array.missing], 1, arrival->op->id});
    }
    if (arrival->copied)
        release_copy(receiver, arrival);
    arrival->op = NULL;
}

void receiver_abandon(struct receiver *receiver, struct arrival *arrival)
{
    if (arrival->op) {
        arrival->op->partial = true;
        end_array(receiver, arrival, NULL, MISSING_LOST);
    }
}

void receiver_take_header(struct receiver *receiver, struct arrival *arrival, struct op *op,
                          struct cursor *event)
{
    static const enum missing reasons[] = {
        [ARRAY_COPIED] = MISSING_NOTHING,        [ARRAY_OMITTED] = MISSING_OMITTED,
        [ARRAY_UNREADABLE] = MISSING_UNREADABLE, [ARRAY_TOO_LARGE] = MISSING_TOO_LARGE,
        [ARRAY_ON_DEVICE] = MISSING_ON_DEVICE,   [ARRAY_OPAQUE] = MISSING_OPAQUE,
        [ARRAY_ABSENT] = MISSING_ABSENT,         [ARRAY_NO_SHAPE] = MISSING_UNREADABLE,
    };
    receiver_abandon(receiver, arrival);
    const struct array_event *header = cursor_take(event, offsetof(struct array_event, dimensions));
    uint64_t bytes;
    if (!header || header->rank > MAX_RANK || header->state >= G_N_ELEMENTS(reasons) ||
        !cursor_take(event, header->rank * sizeof(struct dimension)) ||
        __builtin_mul_overflow(header->runs, header->run_bytes, &bytes) ||
        bytes > MAX_ARRAY_BYTES) {
        op->partial = true;
        return;
    }
    memcpy(&arrival->header, header, event->position);
    arrival->copied_bytes = 0;
    arrival->op = op;
    if (header->state != ARRAY_COPIED || bytes == 0)
        end_array(receiver, arrival, NULL, reasons[header->state]);
}

static bool allocate_copy(struct receiver *receiver, struct arrival *arrival, uint64_t bytes)
{
    if (bytes > receiver->spare_bytes)
        g_clear_pointer(&receiver->spare, g_free);
    arrival->capacity = receiver->spare ? receiver->spare_bytes : bytes;
    arrival->copied = g_steal_pointer(&receiver->spare);
    if (!arrival->copied && memory_limit_allows(receiver->promised_bytes + bytes))
        arrival->copied = memory_try(bytes);
    receiver->promised_bytes += arrival->copied ? bytes : 0;
    return arrival->copied;
}

void receiver_take_data(struct receiver *receiver, struct arrival *arrival, struct cursor *event)
{
    const struct data_event *chunk = cursor_take(event, sizeof *chunk);
    uint64_t expected = arrival->header.runs * arrival->header.run_bytes;
    if (!arrival->op || !chunk || !cursor_take(event, chunk->bytes))
        return;
    if (chunk->unreadable || chunk->bytes > expected - arrival->copied_bytes) {
        end_array(receiver, arrival, NULL, MISSING_UNREADABLE);
    } else if (chunk->bytes == expected) {
        end_array(receiver, arrival, chunk->data, MISSING_NOTHING);
    } else if (!arrival->copied && !allocate_copy(receiver, arrival, expected)) {
        end_array(receiver, arrival, NULL, MISSING_TOO_LARGE);
    } else {
        memcpy(arrival->copied + arrival->copied_bytes, chunk->data, chunk->bytes);
        arrival->copied_bytes += chunk->bytes;
        receiver->promised_bytes -= chunk->bytes;
        if (arrival->copied_bytes == expected)
            end_array(receiver, arrival, arrival->copied, MISSING_NOTHING);
    }
}
