#include "user/scopes/locals.h"

#include "user/jvm/streams.h"
#include "user/scopes/java_classes.h"

enum { WORD = 8, PAGE_BYTES = 4096, MAX_METHOD_BYTES = 1 << 20, MAX_LOCALS = 1024 };

/* The flags of a ConstMethod, which say what lies at its end. */
enum {
    HAS_CHECKED_EXCEPTIONS = 0x2,
    HAS_LOCALS = 0x4,
    HAS_HANDLERS = 0x8,
    HAS_GENERIC_SIGNATURE = 0x10,
    HAS_PARAMETERS = 0x20,
    HAS_ANNOTATIONS = 0x780, /* a pointer for each bit */
};

/* From the end backwards. Each is followed by its count. */
static const struct {
    unsigned flag, row_bytes;
} method_tables[] = {
    {HAS_PARAMETERS, 4}, {HAS_CHECKED_EXCEPTIONS, 2}, {HAS_HANDLERS, 8}, {HAS_LOCALS, 12}};

/* The codes of values in a compiled method's debug information. */
enum {
    VALUE_LOCATION,
    VALUE_INT,
    VALUE_OBJECT,
    VALUE_LONG,
    VALUE_DOUBLE,
    VALUE_ELIMINATED = 6,
    VALUE_MARKER = 8,
};

/* A location is a type, a bit for being a register, and the register or 4-byte stack slot. */
enum { TYPE_MASK = 0xf, IN_REGISTER = 0x10, LOCATION_SHIFT = 5, STACK_SLOT_BYTES = 4 };
enum { TYPE_NORMAL = 1, TYPE_REFERENCE, TYPE_INT_IN_LONG };
enum { REGISTER_RBP = 10 };

static struct cursor table_of_locals(const uint8_t *method, size_t size, unsigned flags)
{
    int64_t end = (int64_t)size - (int64_t)WORD * __builtin_popcount(flags & HAS_ANNOTATIONS) -
                  (flags & HAS_GENERIC_SIGNATURE ? 2 : 0);
    for (size_t i = 0; i < G_N_ELEMENTS(method_tables) && end >= 2; i++) {
        if (!(flags & method_tables[i].flag))
            continue;
        struct cursor count = cursor_over(method + end - 2, 2);
        int64_t bytes = (int64_t)cursor_uint(&count, 2) * method_tables[i].row_bytes;
        end -= 2 + bytes;
        if (method_tables[i].flag == HAS_LOCALS && end >= 0)
            return cursor_over(method + end, bytes);
    }
    return cursor_over(method, 0);
}

int local_slot(const struct heap_layout *layout, pid_t pid, const struct java_frame *frame,
               const char *name)
{
    const struct hotspot *vm = &layout->vm;
    struct memory memory = {.pid = pid};
    uint64_t code = memory_pointer(&memory, frame->method + vm->method_const);
    uint64_t pool = memory_pointer(&memory, code + vm->const_pool);
    unsigned flags = memory_uint(&memory, code + vm->const_flags, 2);
    size_t size = memory_uint(&memory, code + vm->const_words, sizeof(int32_t)) * WORD;
    g_autofree uint8_t *method = memory_copy(&memory, code, size, MAX_METHOD_BYTES);
    struct cursor table = table_of_locals(method, memory.failed ? 0 : size, flags);

    int found = NO_SLOT;
    int64_t longest = -1;
    for (int i = 0; i < MAX_LOCALS && cursor_left(&table); i++) {
        int64_t start = (int64_t)cursor_uint(&table, 2), length = (int64_t)cursor_uint(&table, 2);
        uint64_t symbol = cursor_uint(&table, 2);
        cursor_take(&table, 4); /* its descriptor and signature */
        int slot = (int)cursor_uint(&table, 2);
        g_autofree char *own =
            length > longest ? java_pool_symbol(vm, &memory, pool, symbol) : NULL;
        if (g_strcmp0(own, name) == 0) {
            longest = length;
            found = frame->bci >= start && frame->bci < start + length ? slot : NO_SLOT;
        }
    }
    return memory.failed || cursor_left(&table) ? NO_SLOT : found;
}

/* A stream's length is not known, and its memory may end with it. */
static struct cursor read_stream(pid_t pid, uint64_t address, uint8_t bytes[PAGE_BYTES])
{
    struct memory memory = {.pid = pid};
    size_t first = PAGE_BYTES - address % PAGE_BYTES;
    if (!memory_read(&memory, address, bytes, first))
        return cursor_over(bytes, 0);
    bool has_more = memory_read(&memory, address + first, bytes + first, PAGE_BYTES - first);
    return cursor_over(bytes, has_more ? PAGE_BYTES : first);
}

/* The code and first number of the value in a slot of a compiled frame. */
static bool find_value(pid_t pid, unsigned bias, const struct java_frame *frame, int slot,
                       uint32_t *code, uint32_t *number)
{
    enum { NUMBERS_TO_LOCALS = 4 }; /* after the caller, the method and the bci */
    uint8_t bytes[PAGE_BYTES];
    struct cursor stream = read_stream(pid, frame->debug_stream + frame->scope, bytes);
    uint32_t locals = 0;
    for (int i = 0; i < NUMBERS_TO_LOCALS; i++)
        locals = stream_number(&stream, bias);
    if (stream.failed || !locals)
        return false;
    stream = read_stream(pid, frame->debug_stream + locals, bytes);
    if (stream_number(&stream, bias) <= (uint32_t)slot)
        return false;
    for (int i = 0; i <= slot && !stream.failed; i++) {
        *code = stream_number(&stream, bias);
        if (*code == VALUE_MARKER)
            continue;
        if (*code > VALUE_DOUBLE && *code != VALUE_ELIMINATED)
            return false;
        *number = stream_number(&stream, bias);
        if (*code == VALUE_LONG || *code == VALUE_DOUBLE)
            stream_number(&stream, bias);
    }
    return !stream.failed;
}

static struct place place_of_location(const struct heap_layout *layout,
                                      const struct stack_request *request, uint32_t raw,
                                      uint32_t location)
{
    unsigned type = location & TYPE_MASK, where = location >> LOCATION_SHIFT;
    enum place_kind kind = type == TYPE_NORMAL || type == TYPE_INT_IN_LONG ? PLACE_INT
                           : type == TYPE_REFERENCE                        ? PLACE_REFERENCE
                           : type == layout->compressed_location           ? PLACE_COMPRESSED
                                                                           : PLACE_NONE;
    if (!(location & IN_REGISTER))
        return (struct place){(int64_t)where * STACK_SLOT_BYTES, raw, kind};
    /* Only rbp lives through a call. The callee saves it next to its return address. */
    if (where != REGISTER_RBP || raw == 0)
        return (struct place){0};
    return request->frames[raw - 1].interpreted ? (struct place){0, raw - 1, kind}
                                                : (struct place){-2LL * WORD, raw, kind};
}

static struct place compiled_place(const struct heap_layout *layout, pid_t pid,
                                   const struct stack_request *request,
                                   const struct java_frame *frame, int slot)
{
    uint32_t code = VALUE_MARKER, number = 0;
    if (!find_value(pid, layout->vm.number_bias, frame, slot, &code, &number))
        return (struct place){0};
    if (code == VALUE_LOCATION)
        return place_of_location(layout, request, frame->raw, number);
    if (code == VALUE_INT) /* zigzag-coded */
        return (struct place){(int32_t)(number >> 1 ^ -(number & 1)), SCOPE_FRAMES, PLACE_CONSTANT};
    if (code != VALUE_OBJECT || number == 0)
        return (struct place){0};
    /* The collector keeps this table of the method's up to date. */
    struct memory memory = {.pid = pid};
    uint64_t nmethod = request->frames[frame->raw].owner;
    uint64_t objects = nmethod + memory_int32(&memory, nmethod + layout->nmethod_objects);
    return (struct place){(int64_t)(objects + (number - 1ULL) * WORD), SCOPE_FRAMES,
                          memory.failed ? PLACE_NONE : PLACE_REFERENCE};
}

/* The locals lie above the return address, the first one highest. */
static struct place interpreted_place(const struct heap_layout *layout, pid_t pid,
                                      const struct java_frame *frame, int slot, bool is_reference)
{
    struct memory memory = {.pid = pid};
    uint64_t code = memory_pointer(&memory, frame->method + layout->vm.method_const);
    int64_t count = (int64_t)memory_uint(&memory, code + layout->const_max_locals, 2);
    if (slot >= count)
        return (struct place){0};
    return (struct place){(count + 1 - slot) * WORD, frame->raw,
                          is_reference ? PLACE_REFERENCE : PLACE_INT};
}

struct place local_place(const struct heap_layout *layout, pid_t pid,
                         const struct stack_request *request, const struct java_frame *frame,
                         int slot, bool is_reference)
{
    if (slot == NO_SLOT || frame->raw >= SCOPE_FRAMES)
        return (struct place){0};
    struct place place = request->frames[frame->raw].interpreted
                             ? interpreted_place(layout, pid, frame, slot, is_reference)
                             : compiled_place(layout, pid, request, frame, slot);
    bool holds_reference = place.kind == PLACE_REFERENCE || place.kind == PLACE_COMPRESSED;
    return place.kind != PLACE_NONE && holds_reference == is_reference ? place : (struct place){0};
}
