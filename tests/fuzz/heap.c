/*
 * Java's objects, classes and locals. An input is a byte of options, and then all of a JVM's
 * memory, in which an offset is an address.
 */
#include "tests/fuzz/fuzz.h"
#include "user/runners/frameworks.h"
#include "user/scopes/models.h"
#include "user/scopes/parameter_views.h"
#include "user/scopes/plan.h"

#include <sys/uio.h>

enum { FIELDS_IN_STREAM = 1, BIASED = 2, COMPACT_HEADERS = 4, WIDE_REFERENCES = 8 };

/* What every input has at a fixed address: two locals, and a method with its debug information. */
enum { OBJECT_LOCAL = 8, INDEX_LOCAL = 16, METHOD = 24, DEBUG_STREAM = 32, FIXED_BYTES = 64 };
enum { POOL_ENTRIES = 64, OBJECT_HEADER = 16, PAGE_BYTES = 4096 };

struct klass {
    uint64_t name, super, pool, fields;
    int32_t layout_helper;
    uint16_t field_count, unused;
};

struct const_method {
    uint64_t pool;
    int32_t words;
    uint16_t flags, max_locals;
    uint16_t padding, start, length, name, descriptor, signature, slot, locals;
};

static const uint8_t *memory;
static size_t memory_bytes;

/* The linker's --wrap puts this in the system call's place. The last page ends in zeros. */
ssize_t __wrap_process_vm_readv(G_GNUC_UNUSED pid_t pid, const struct iovec *to,
                                G_GNUC_UNUSED size_t to_count, const struct iovec *from,
                                G_GNUC_UNUSED size_t from_count, G_GNUC_UNUSED long flags)
{
    size_t address = GPOINTER_TO_SIZE(from->iov_base), end = memory_bytes + PAGE_BYTES;
    if (!address || address > end || to->iov_len > end - address)
        return -1;
    memset(to->iov_base, 0, to->iov_len);
    if (address < memory_bytes)
        memcpy(to->iov_base, memory + address, MIN(to->iov_len, memory_bytes - address));
    return (ssize_t)to->iov_len;
}

static struct heap_layout layout_for(unsigned options)
{
    return (struct heap_layout){
        .vm = {.number_bias = !!(options & BIASED),
               .symbol_body = sizeof(uint16_t),
               .const_words = offsetof(struct const_method, words),
               .const_flags = offsetof(struct const_method, flags)},
        .abi.compressed = !(options & WIDE_REFERENCES),
        .compact_headers = options & COMPACT_HEADERS,
        .compressed_classes = true,
        .compressed_location = 9,
        .class_super = offsetof(struct klass, super),
        .class_layout_helper = offsetof(struct klass, layout_helper),
        .class_pool = offsetof(struct klass, pool),
        .class_fields = offsetof(struct klass, fields),
        .class_field_count =
            options & FIELDS_IN_STREAM ? NO_FIELD : (int64_t)offsetof(struct klass, field_count),
        .const_max_locals = offsetof(struct const_method, max_locals),
    };
}

/* What was decoded, so that a seed can be seen to reach the end. */
struct decoded {
    unsigned names, parameters, places;
};

static void read_scopes(struct heap *heap, struct decoded *decoded)
{
    static const unsigned meanings[] = {LIST_LAYER | LIST_COUNTER,
                                        LIST_OUTPUT,
                                        GRAPH_VERTEX | GRAPH_COUNTER,
                                        GRAPH_LAYER,
                                        GRAPH_OUTPUT,
                                        SAMEDIFF_OP | SAMEDIFF_GRAPH | SAMEDIFF_COUNTER,
                                        SAMEDIFF_VARIABLE};
    struct scope_plan plan = {0};
    for (enum local local = 0; local < LOCALS; local++)
        plan.places[local] = local == LOCAL_INDEX
                                 ? (struct place){INDEX_LOCAL, .kind = PLACE_INT}
                                 : (struct place){OBJECT_LOCAL, .kind = PLACE_REFERENCE};
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++) {
        plan.meanings = meanings[i];
        heap_begin(heap);
        struct found_scope found = models_read_scope(heap, &plan);
        const char *name = found.layer ?: found.variable;
        decoded->names += heap_end(heap) == HEAP_READ && g_strcmp0(name, "FLOAT") == 0;
        g_assert_true(g_utf8_validate(name ?: "", -1, NULL));
        g_assert_cmpint(found.layer_index, >=, NO_LAYER);
        found_scope_clear(&found);
    }
    struct parameter_views *views = parameter_views_new();
    g_autoptr(GArray) parameters = parameter_views_read(views, heap, &plan.places[LOCAL_MODEL], 0);
    for (guint i = 0; i < parameters->len; i++, decoded->parameters++) {
        const struct parameter *parameter = &g_array_index(parameters, struct parameter, i);
        g_assert_true(parameter_is_sound(parameter));
        g_assert_cmpint(parameter_element_at(parameter, parameter->buffer + parameter->start), ==,
                        0);
    }
    parameter_views_free(views);
}

static void read_tests(struct heap *heap)
{
    enum { ROWS = 16 }; /* more than there are */
    for (int row = 0; row < ROWS; row++) {
        heap_begin(heap);
        uint64_t object = heap_local(heap, &(struct place){OBJECT_LOCAL, .kind = PLACE_REFERENCE});
        g_auto(FoundTest) found = frameworks_read(heap, row, object);
        heap_end(heap);
        g_assert_true(g_utf8_validate(found.name ?: "", -1, NULL));
    }
}

static void read_locals(const struct heap_layout *layout, struct decoded *decoded)
{
    static struct stack_request request;
    struct java_frame frame = {.method = METHOD, .raw = 1, .debug_stream = DEBUG_STREAM};
    int slot = local_slot(layout, 0, &frame, "name");
    for (unsigned i = 0; i < 4; i++) {
        request.frames[frame.raw].interpreted = i & 1;
        decoded->places += local_place(layout, 0, &request, &frame, slot, i & 2).kind != PLACE_NONE;
    }
}

static struct decoded decode(struct cursor *input)
{
    struct heap_layout layout = layout_for(cursor_uint(input, 1));
    memory_bytes = cursor_left(input);
    memory = cursor_take(input, memory_bytes);
    struct decoded decoded = {0};
    struct heap *heap = heap_new(0, &layout);
    read_scopes(heap, &decoded);
    read_tests(heap);
    heap_free(heap);
    read_locals(&layout, &decoded);
    return decoded;
}

void fuzz_one(struct cursor *input)
{
    decode(input);
}

/* Returns their address. With no data, they are zeros. */
static uint32_t add(GArray *image, const void *data, size_t size)
{
    uint32_t address = image->len;
    g_array_set_size(image, address + size);
    if (data)
        memcpy(image->data + address, data, size);
    return address;
}

static void set(GArray *image, size_t address, uint32_t value)
{
    memcpy(image->data + address, &value, sizeof value);
}

static uint32_t add_symbol(GArray *image, const char *text)
{
    uint32_t address = add(image, &(uint16_t){strlen(text)}, sizeof(uint16_t));
    add(image, text, strlen(text));
    return address;
}

static uint32_t add_array(GArray *image, bool of_references, unsigned log_size, const void *data,
                          uint32_t length)
{
    struct klass class = {.name = add_symbol(image, "["),
                          .layout_helper = (int32_t)((of_references ? 2U : 3U) << 30 |
                                                     OBJECT_HEADER << 16 | log_size)};
    uint32_t header[] = {0, 0, add(image, &class, sizeof class), length};
    uint32_t address = add(image, header, sizeof header);
    add(image, data, length << log_size);
    return address;
}

struct field {
    const char *names; /* with spaces between them */
    const char *type;
    uint32_t value;
};

/* Fills in an object that has all those fields, and returns its class's constant pool. */
static uint32_t add_class_of(GArray *image, uint32_t object, const struct field *field,
                             bool in_stream)
{
    struct klass class = {.name = add_symbol(image, "a/Outer$Inner"),
                          .pool = add(image, NULL, sizeof(uint64_t) * 2 * POOL_ENTRIES)};
    g_autoptr(GByteArray) rows = g_byte_array_new();
    for (; field->names; field++) {
        g_auto(GStrv) names = g_strsplit(field->names, " ", -1);
        for (char **name = names; *name; name++) {
            uint8_t index = 2 * class.field_count, offset = OBJECT_HEADER + 2 * index;
            set(image, class.pool + sizeof(uint64_t) * index, add_symbol(image, *name));
            set(image, class.pool + sizeof(uint64_t) * (index + 1), add_symbol(image, field->type));
            set(image, object + offset, field->value);
            uint16_t row[] = {0, index, index + 1, 0, offset << 2, 0};
            uint8_t numbers[] = {index, index + 1, offset, 0, 0, 0};
            /* An offset of 192 or more is followed by another byte. */
            g_byte_array_append(rows, in_stream ? numbers : (uint8_t *)row,
                                in_stream ? sizeof numbers - (offset < 192) : sizeof row);
            class.field_count++;
        }
    }
    if (in_stream)
        g_byte_array_prepend(rows, (uint8_t[]){class.field_count, 0}, 2);
    class.fields = add(image, &(uint32_t){in_stream ? rows->len : rows->len / 2}, sizeof(uint32_t));
    add(image, rows->data, rows->len);
    set(image, object + sizeof(uint64_t), add(image, &class, sizeof class));
    return class.pool;
}

/* One object stands for every other: it is a network, a list, a map, a string and an array. */
static void seed(uint8_t options)
{
    g_autoptr(GArray) image = g_array_new(FALSE, TRUE, 1);
    add(image, NULL, FIXED_BYTES);
    uint32_t self = add(image, NULL, OBJECT_HEADER + sizeof(uint32_t) * POOL_ENTRIES);
    uint32_t string = add(image, NULL, OBJECT_HEADER + 2 * sizeof(uint32_t));
    add_class_of(image, string,
                 (struct field[]){{"value", "[", add_array(image, false, 0, "FLOAT", 5)},
                                  {"coder", "B", 0},
                                  {0}},
                 options & FIELDS_IN_STREAM);
    const struct field fields[] = {
        {"name layerName vertexName key", "L", string},
        {"value layer layers layerConf layerWiseConfigurations confs conf configuration vertices "
         "verticesMap op ops sameDiff sameDiffFunctionInstances flattenedParams params data type "
         "pointer jvmShapeInfo",
         "L", self},
        {"underlying m next fwd bwd originalBuffer", "L", 0},
        {"elementData table", "[", add_array(image, true, 2, &self, 1)},
        {"outputsOfOp networkOutputs", "[", add_array(image, true, 2, &string, 1)},
        {"topologicalOrder", "[", add_array(image, false, 2, NULL, 1)},
        {"javaShapeInformation", "[",
         add_array(image, false, 3, (int64_t[]){2, 2, 3, 1, 2, 'f'}, 6)},
        {"length address iterationCount iteration vertexIndex arrayId loadFactor", "I", 6},
        {"offset", "I", 0},
        {0}};
    struct const_method method = {add_class_of(image, self, fields, options & FIELDS_IN_STREAM),
                                  .words = sizeof method / sizeof(uint64_t),
                                  .flags = 4, /* it has a table of locals */
                                  .max_locals = 2,
                                  .length = 1,
                                  .slot = 1,
                                  .locals = 1};
    set(image, METHOD, add(image, &method, sizeof method));
    set(image, OBJECT_LOCAL, self);
    /* A scope, and its two locals: a long, and a reference on the stack. */
    memcpy(image->data + DEBUG_STREAM, (uint8_t[]){0, 1, 1, 4, 2, 3, 7, 7, 0, 0x22}, 10);
    g_array_prepend_val(image, options);
    fuzz_seed(image->data, image->len);

    struct cursor input = cursor_over(image->data, image->len);
    struct decoded decoded = decode(&input);
    g_assert_cmpuint(decoded.names, ==, 6);
    g_assert_cmpuint(decoded.parameters, ==, 1);
    g_assert_cmpuint(decoded.places, ==, 3);
}

void fuzz_start(void)
{
    seed(0);
    seed(FIELDS_IN_STREAM);
}
