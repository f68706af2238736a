#include "user/scopes/heap.h"

#include "base/cursor.h"
#include "user/scopes/java_classes.h"

enum {
    MAX_STEPS = 20000, /* objects looked at in one reading */
    MAX_NEW_CLASSES = 64,
    MAX_CLASSES = 4096,
    MAX_STRING_UNITS = 1024,
    MARK_BYTES = 8,
    COMPACT_CLASS_SHIFT = 42,
    CODER_LATIN_1 = 0,
};

struct heap {
    struct heap_layout layout;
    struct memory memory;
    struct java_classes *classes;
    uint64_t unloaded_classes;

    /* Of the current reading. */
    int64_t collections;
    unsigned steps, classes_before;
};

struct heap *heap_new(pid_t pid, const struct heap_layout *layout)
{
    struct heap *heap = g_new(struct heap, 1);
    *heap = (struct heap){.layout = *layout, .memory = {.pid = pid}};
    heap->classes = java_classes_new(&heap->layout, &heap->memory);
    return heap;
}

void heap_free(struct heap *heap)
{
    java_classes_free(heap->classes);
    g_free(heap);
}

/* How many there have been, or -1 while one runs. None runs in a process that has gone. */
static int64_t count_collections(const struct heap *heap)
{
    const struct heap_abi *abi = &heap->layout.abi;
    struct memory memory = {.pid = heap->memory.pid};
    uint8_t bytes[COLLECTOR_BYTES] = {0};
    uint32_t count;
    if (abi->collector && memory_read(&memory, abi->collector, bytes, sizeof bytes) && bytes[0])
        return -1;
    memcpy(&count, bytes + abi->collections, sizeof count);
    return count;
}

void heap_begin(struct heap *heap)
{
    heap->collections = count_collections(heap);
    heap->memory.failed = false;
    /* Once a class is unloaded, its address may be another's. */
    uint64_t counter = heap->layout.vm.abi.unloaded_classes;
    uint64_t unloaded = counter ? memory_pointer(&heap->memory, counter) : 0;
    if (!counter || unloaded != heap->unloaded_classes ||
        java_classes_count(heap->classes) > MAX_CLASSES)
        java_classes_forget(heap->classes);
    heap->unloaded_classes = unloaded;
    heap->memory.failed |= heap->collections < 0;
    heap->steps = 0;
    heap->classes_before = java_classes_count(heap->classes);
}

enum heap_outcome heap_end(struct heap *heap)
{
    bool is_still = heap->collections >= 0 && count_collections(heap) == heap->collections;
    enum heap_outcome outcome = !is_still             ? HEAP_DISTURBED
                                : heap->memory.failed ? HEAP_GARBAGE
                                                      : HEAP_READ;
    /* What was taken for a class may be none. */
    if (outcome != HEAP_READ && java_classes_count(heap->classes) != heap->classes_before)
        java_classes_forget(heap->classes);
    return outcome;
}

uint32_t heap_collections(const struct heap *heap)
{
    return (uint32_t)heap->collections;
}

static uint64_t read_reference(struct heap *heap, uint64_t address, bool compressed)
{
    if (!compressed)
        return memory_pointer(&heap->memory, address);
    uint64_t value = memory_uint(&heap->memory, address, sizeof(uint32_t));
    return value ? heap->layout.abi.base + (value << heap->layout.abi.shift) : 0;
}

static int64_t read_signed(struct heap *heap, uint64_t address, size_t size)
{
    unsigned unused_bits = 64 - 8 * size;
    return (int64_t)(memory_uint(&heap->memory, address, size) << unused_bits) >> unused_bits;
}

uint64_t heap_local(struct heap *heap, const struct place *place)
{
    switch (place->kind) {
    case PLACE_CONSTANT:
        return place->offset;
    case PLACE_INT:
        return memory_int32(&heap->memory, place->offset);
    case PLACE_COMPRESSED:
    case PLACE_REFERENCE:
        return read_reference(heap, place->offset, place->kind == PLACE_COMPRESSED);
    default:
        return 0;
    }
}

static const struct java_class *class_of(struct heap *heap, uint64_t object)
{
    const struct heap_layout *layout = &heap->layout;
    if (!object)
        return NULL;
    heap->memory.failed |= ++heap->steps > MAX_STEPS || java_classes_count(heap->classes) >
                                                            heap->classes_before + MAX_NEW_CLASSES;
    if (!layout->compact_headers && !layout->compressed_classes)
        return java_classes_at(heap->classes, memory_pointer(&heap->memory, object + MARK_BYTES));
    uint64_t number = layout->compact_headers
                          ? memory_pointer(&heap->memory, object) >> COMPACT_CLASS_SHIFT
                          : memory_uint(&heap->memory, object + MARK_BYTES, sizeof(uint32_t));
    return java_classes_at(heap->classes, layout->class_base + (number << layout->class_shift));
}

const char *heap_class_name(struct heap *heap, uint64_t object)
{
    const struct java_class *class = class_of(heap, object);
    return class ? g_intern_string(class->name) : NULL;
}

static const struct java_field *field_of(struct heap *heap, uint64_t object, const char *name)
{
    const struct java_class *class = class_of(heap, object);
    return class ? g_hash_table_lookup(class->fields, name) : NULL;
}

uint32_t heap_offset(struct heap *heap, uint64_t object, const char *name)
{
    const struct java_field *field = field_of(heap, object, name);
    return field ? field->offset : 0;
}

static uint64_t follow_step(struct heap *heap, uint64_t object, const char *step)
{
    const struct java_class *class = class_of(heap, object);
    g_auto(GStrv) choices = g_strsplit(step, "|", -1);
    for (char **name = choices; class && *name; name++) {
        const struct java_field *field = g_hash_table_lookup(class->fields, *name);
        if (field && (field->type == 'L' || field->type == '['))
            return read_reference(heap, object + field->offset, heap->layout.abi.compressed);
    }
    return 0;
}

uint64_t heap_follow(struct heap *heap, uint64_t object, const char *path)
{
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    for (char **step = steps; *step; step++)
        object = follow_step(heap, object, *step);
    return object;
}

int64_t heap_number(struct heap *heap, uint64_t object, const char *name, int64_t otherwise)
{
    static const char types[] = {'B', 'S', 'I', 'J'}; /* each twice the size of the last */
    const struct java_field *field = field_of(heap, object, name);
    const char *type = field ? memchr(types, field->type, sizeof types) : NULL;
    return type ? read_signed(heap, object + field->offset, (size_t)1 << (type - types))
                : otherwise;
}

struct java_array {
    const struct java_class *class;
    uint64_t elements;
    int64_t length; /* 0 if it is no array */
};

static struct java_array array_at(struct heap *heap, uint64_t object)
{
    const struct heap_layout *layout = &heap->layout;
    const struct java_class *class = class_of(heap, object);
    if (!class || !class->element_bytes)
        return (struct java_array){0};
    size_t class_bytes = layout->compact_headers      ? 0
                         : layout->compressed_classes ? sizeof(uint32_t)
                                                      : sizeof(uint64_t);
    int32_t length = memory_int32(&heap->memory, object + MARK_BYTES + class_bytes);
    return (struct java_array){class, object + class->header_bytes, MAX(length, 0)};
}

/* ArrayList, or what Arrays.asList() returns. */
static struct java_array array_behind(struct heap *heap, uint64_t list)
{
    uint64_t backing = heap_follow(heap, list, "elementData|a");
    struct java_array array = array_at(heap, backing ?: list);
    int64_t size = backing ? heap_number(heap, list, "size", array.length) : array.length;
    array.length = CLAMP(size, 0, array.length);
    return array;
}

static uint64_t reference_at(struct heap *heap, const struct java_array *array, int64_t index)
{
    if (index < 0 || index >= array->length || !array->class->holds_references)
        return 0;
    return read_reference(heap, array->elements + index * array->class->element_bytes,
                          heap->layout.abi.compressed);
}

int64_t heap_length(struct heap *heap, uint64_t list)
{
    return array_behind(heap, list).length;
}

uint64_t heap_element(struct heap *heap, uint64_t list, int64_t index)
{
    struct java_array array = array_behind(heap, list);
    return reference_at(heap, &array, index);
}

int64_t heap_number_at(struct heap *heap, uint64_t list, int64_t index, int64_t otherwise)
{
    struct java_array array = array_behind(heap, list);
    if (index < 0 || index >= array.length || array.class->holds_references)
        return otherwise;
    size_t size = array.class->element_bytes;
    return read_signed(heap, array.elements + index * size, size);
}

/* Puts at most MAX_STRING_UNITS in `units`, and returns how many; or -1 if it is no string. */
static glong read_units(struct heap *heap, uint64_t string, gunichar2 *units)
{
    struct java_array value = array_at(heap, heap_follow(heap, string, "value"));
    if (!value.class || value.class->element_bytes > sizeof *units)
        return -1;
    /* JDK 8 has chars, and no coder. */
    size_t unit_bytes = heap_number(heap, string, "coder", 1) == CODER_LATIN_1 ? 1 : sizeof *units;
    size_t count = MIN(value.length * value.class->element_bytes / unit_bytes, MAX_STRING_UNITS);
    uint8_t bytes[MAX_STRING_UNITS * sizeof *units];
    memory_read(&heap->memory, value.elements, bytes, count * unit_bytes);
    struct cursor text = cursor_over(bytes, count * unit_bytes);
    for (size_t i = 0; i < count; i++)
        units[i] = cursor_uint(&text, unit_bytes);
    return (glong)count;
}

char *heap_string(struct heap *heap, uint64_t string)
{
    enum { HIGH = 0xd800, LOW = 0xdc00, END = 0xe000, REPLACEMENT = 0xfffd };
    gunichar2 units[MAX_STRING_UNITS];
    glong count = read_units(heap, string, units);
    for (glong i = 0; i < count; i++) {
        if (units[i] >= HIGH && units[i] < LOW && i + 1 < count && units[i + 1] >= LOW &&
            units[i + 1] < END)
            i++;
        else if (!units[i] || (units[i] >= HIGH && units[i] < END))
            units[i] = REPLACEMENT;
    }
    return count < 0 ? NULL : g_utf16_to_utf8(units, count, NULL, NULL, NULL);
}

/* Collections.synchronizedMap() and unmodifiableMap() keep theirs in `m`. */
static uint64_t unwrap_map(struct heap *heap, uint64_t map)
{
    for (uint64_t inner; (inner = heap_follow(heap, map, "m"));)
        map = inner;
    return map;
}

bool heap_is_map(struct heap *heap, uint64_t map)
{
    map = unwrap_map(heap, map);
    return heap_offset(heap, map, "table") && heap_offset(heap, map, "loadFactor");
}

static struct java_array buckets_of(struct heap *heap, uint64_t map)
{
    return array_at(heap, heap_follow(heap, unwrap_map(heap, map), "table"));
}

uint64_t heap_lookup(struct heap *heap, uint64_t map, uint64_t string)
{
    gunichar2 wanted[MAX_STRING_UNITS], found[MAX_STRING_UNITS];
    glong count = read_units(heap, string, wanted);
    heap->memory.failed |= count == MAX_STRING_UNITS;
    struct java_array buckets = buckets_of(heap, map);
    if (count < 0 || !buckets.length)
        return 0;
    /* String.hashCode(), as HashMap spreads it. */
    uint32_t hash = 0;
    for (glong i = 0; i < count; i++)
        hash = 31 * hash + wanted[i];
    hash ^= hash >> 16;
    for (uint64_t entry = reference_at(heap, &buckets, hash & (buckets.length - 1)); entry;
         entry = heap_follow(heap, entry, "next"))
        if (read_units(heap, heap_follow(heap, entry, "key"), found) == count &&
            memcmp(found, wanted, count * sizeof *found) == 0)
            return heap_follow(heap, entry, "value");
    return 0;
}

GArray *heap_entries(struct heap *heap, uint64_t map)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    struct java_array buckets = buckets_of(heap, map);
    for (int64_t i = 0; i < buckets.length && !heap->memory.failed; i++) {
        heap->memory.failed |= ++heap->steps > MAX_STEPS;
        for (uint64_t entry = reference_at(heap, &buckets, i); entry;
             entry = heap_follow(heap, entry, "next"))
            g_array_append_val(entries, entry);
    }
    return entries;
}
