#include "user/scopes/java_classes.h"

#include "user/jvm/streams.h"

enum {
    MAX_ANCESTORS = 32,
    MAX_FIELDS = 2048, /* with the ancestors' */
    MAX_FIELD_BYTES = 1 << 18,
    MAX_SYMBOL = 4096,
    METADATA_ARRAY_DATA = 4, /* after its length */
    ACCESS_STATIC = 0x8,
    OFFSET_TAG_BITS = 2,
    /* In a stream, each of these flags of a field adds a number. */
    FLAGS_WITH_A_NUMBER = 1 | 4 | 16,
};

/* Klass::_layout_helper, which is negative for an array. */
enum { HEADER_SHIFT = 16, TAG_SHIFT = 30, TAG_OF_REFERENCES = 2, MAX_LOG_ELEMENT = 3 };

struct java_classes {
    const struct heap_layout *layout;
    struct memory *memory;
    GHashTable *known; /* by address */
};

struct field_entry {
    uint32_t name, descriptor, offset, access;
};

static void class_free(gpointer data)
{
    struct java_class *class = data;
    g_free(class->name);
    g_hash_table_unref(class->fields);
    g_free(class);
}

struct java_classes *java_classes_new(const struct heap_layout *layout, struct memory *memory)
{
    struct java_classes classes = {layout, memory,
                                   g_hash_table_new_full(NULL, NULL, NULL, class_free)};
    return g_memdup2(&classes, sizeof classes);
}

void java_classes_free(struct java_classes *classes)
{
    g_hash_table_unref(classes->known);
    g_free(classes);
}

unsigned java_classes_count(const struct java_classes *classes)
{
    return g_hash_table_size(classes->known);
}

void java_classes_forget(struct java_classes *classes)
{
    g_hash_table_remove_all(classes->known);
}

static char *read_symbol(const struct hotspot *vm, struct memory *memory, uint64_t pointer)
{
    uint64_t symbol = memory_pointer(memory, pointer);
    size_t length = MIN(memory_uint(memory, symbol + vm->symbol_length, 2), MAX_SYMBOL);
    g_autofree void *body = memory_copy(memory, symbol + vm->symbol_body, length, MAX_SYMBOL);
    struct cursor bytes = cursor_over(body, length);
    return stream_name(&bytes);
}

char *java_pool_symbol(const struct hotspot *vm, struct memory *memory, uint64_t pool,
                       uint64_t index)
{
    return read_symbol(vm, memory, pool + vm->pool_size + index * sizeof pool);
}

/* Until JDK 20. */
static struct field_entry next_in_table(struct cursor *table)
{
    struct field_entry entry = {.access = cursor_uint(table, 2)};
    entry.name = cursor_uint(table, 2);
    entry.descriptor = cursor_uint(table, 2);
    cursor_uint(table, 2); /* its initial value */
    entry.offset = cursor_uint(table, 4) >> OFFSET_TAG_BITS;
    return entry;
}

static struct field_entry next_in_stream(struct cursor *stream, unsigned bias)
{
    struct field_entry entry = {.name = stream_number(stream, bias)};
    entry.descriptor = stream_number(stream, bias);
    entry.offset = stream_number(stream, bias);
    entry.access = stream_number(stream, bias);
    for (int more = __builtin_popcount(stream_number(stream, bias) & FLAGS_WITH_A_NUMBER); more--;)
        stream_number(stream, bias);
    return entry;
}

/* Those that one class declares. `budget` counts down. */
static void add_fields(struct java_classes *classes, uint64_t address, GHashTable *fields,
                       size_t *budget)
{
    const struct heap_layout *layout = classes->layout;
    struct memory *memory = classes->memory;
    unsigned bias = layout->vm.number_bias;
    bool is_stream = layout->class_field_count == NO_FIELD;
    uint64_t pool = memory_pointer(memory, address + layout->class_pool);
    uint64_t array = memory_pointer(memory, address + layout->class_fields);
    size_t size = memory_uint(memory, array, sizeof(int32_t)) * (is_stream ? 1 : 2);
    g_autofree void *bytes =
        memory_copy(memory, array + METADATA_ARRAY_DATA, size, MAX_FIELD_BYTES);
    struct cursor entries = cursor_over(bytes, memory->failed ? 0 : size);
    size_t count = is_stream ? stream_number(&entries, bias)
                             : memory_uint(memory, address + layout->class_field_count, 2);
    if (is_stream)
        stream_number(&entries, bias); /* those that the VM adds, which come last */
    memory->failed |= count > *budget;
    for (; count && !memory->failed; count--, --*budget) {
        struct field_entry entry =
            is_stream ? next_in_stream(&entries, bias) : next_in_table(&entries);
        memory->failed |= entries.failed;
        if (entry.access & ACCESS_STATIC)
            continue;
        g_autofree char *descriptor = java_pool_symbol(&layout->vm, memory, pool, entry.descriptor);
        struct java_field field = {entry.offset, descriptor[0]};
        /* An ancestor's field replaces one of the same name: it is the library that is read. */
        g_hash_table_insert(fields, java_pool_symbol(&layout->vm, memory, pool, entry.name),
                            g_memdup2(&field, sizeof field));
    }
}

static char *simple_name(const char *name)
{
    const char *slash = strrchr(name, '/'), *start = slash ? slash + 1 : name;
    const char *inner = strrchr(start, '$');
    return g_strdup(inner && g_ascii_isalpha(inner[1]) ? inner + 1 : start);
}

static struct java_class *read_class(struct java_classes *classes, uint64_t address)
{
    const struct heap_layout *layout = classes->layout;
    struct memory *memory = classes->memory;
    g_autofree char *name = read_symbol(&layout->vm, memory, address + layout->vm.class_name);
    struct java_class *class = g_new0(struct java_class, 1);
    class->name = simple_name(name);
    class->fields = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    int32_t helper = memory_int32(memory, address + layout->class_layout_helper);
    if (helper < 0) {
        memory->failed |= (uint8_t)helper > MAX_LOG_ELEMENT;
        class->header_bytes = (uint8_t)(helper >> HEADER_SHIFT);
        class->element_bytes = (size_t)1 << MIN((uint8_t)helper, MAX_LOG_ELEMENT);
        class->holds_references = (uint32_t)helper >> TAG_SHIFT == TAG_OF_REFERENCES;
        return class;
    }
    size_t budget = MAX_FIELDS;
    for (int depth = 0; address && !memory->failed; depth++) {
        add_fields(classes, address, class->fields, &budget);
        address = memory_pointer(memory, address + layout->class_super);
        memory->failed |= depth == MAX_ANCESTORS;
    }
    return class;
}

const struct java_class *java_classes_at(struct java_classes *classes, uint64_t address)
{
    if (classes->memory->failed)
        return NULL;
    struct java_class *class = g_hash_table_lookup(classes->known, GSIZE_TO_POINTER(address));
    if (class)
        return class;
    class = read_class(classes, address);
    if (classes->memory->failed)
        g_clear_pointer(&class, class_free);
    else
        g_hash_table_insert(classes->known, GSIZE_TO_POINTER(address), class);
    return class;
}
