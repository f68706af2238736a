#include "reports/shell/find/npy.h"

#include "analysis/query/arrangement.h"

enum { LONGEST_HEADER = 1 << 20, BYTES_A_CHARACTER = 4 };

#define RECORDS "records"

/* ## The header, which is a Python dictionary */

/* The next character that is no space, without taking it; 0 at the end. */
static char peek(struct cursor *text)
{
    while (cursor_left(text) && g_ascii_isspace(text->data[text->position]))
        text->position++;
    return (char)(cursor_left(text) ? text->data[text->position] : 0);
}

static bool take(struct cursor *text, const char *word)
{
    size_t length = strlen(word);
    peek(text);
    return cursor_left(text) >= length && memcmp(text->data + text->position, word, length) == 0 &&
           cursor_take(text, length);
}

static char *take_string(struct cursor *text)
{
    char quote = peek(text);
    if (quote != '\'' && quote != '"')
        return NULL;
    const char *start = (const char *)cursor_take(text, 1) + 1;
    for (char next; (next = (char)cursor_uint(text, 1));) {
        if (next == quote)
            return g_strndup(start, (const char *)text->data + text->position - 1 - start);
        if (next == '\\')
            cursor_take(text, 1);
    }
    return NULL;
}

/* The type of a record is a list of its fields. */
static char *take_fields(struct cursor *text)
{
    size_t depth = 0;
    do {
        char next = peek(text);
        g_autofree char *string = take_string(text);
        if (!string && (!next || !cursor_take(text, 1)))
            return NULL;
        depth += (next == '[') - (next == ']');
    } while (depth);
    return g_strdup(RECORDS);
}

static bool take_size(struct cursor *text, int64_t *size)
{
    if (!g_ascii_isdigit(peek(text)))
        return false;
    for (*size = 0; cursor_left(text) && g_ascii_isdigit(text->data[text->position]);)
        if (__builtin_mul_overflow(*size, 10, size) ||
            __builtin_add_overflow(*size, cursor_uint(text, 1) - '0', size))
            return false;
    take(text, "L"); /* from Python 2 */
    return true;
}

/* Counts the axes past the last that there is room for. */
static bool take_shape(struct cursor *text, struct layout *layout)
{
    if (!take(text, "("))
        return false;
    for (layout->rank = 0; !take(text, ")"); layout->rank++)
        if (!take_size(text, &layout->shape[MIN(layout->rank, LAYOUT_MAX_RANK - 1)]) ||
            (!take(text, ",") && peek(text) != ')'))
            return false;
    return true;
}

static bool take_member(struct cursor *text, struct npy_array *array)
{
    g_autofree char *key = take_string(text);
    if (!key || !take(text, ":"))
        return false;
    if (g_str_equal(key, "descr") && !array->descr) {
        array->descr = peek(text) == '[' ? take_fields(text) : take_string(text);
        return array->descr;
    }
    if (g_str_equal(key, "fortran_order") && !array->layout.order) {
        array->layout.order = take(text, "True") ? 'f' : 'c';
        return array->layout.order == 'f' || take(text, "False");
    }
    return g_str_equal(key, "shape") && array->layout.rank < 0 && take_shape(text, &array->layout);
}

static bool take_dictionary(struct cursor *text, struct npy_array *array)
{
    array->layout.rank = -1;
    if (!take(text, "{"))
        return false;
    while (!take(text, "}"))
        if (!take_member(text, array) || (!take(text, ",") && peek(text) != '}'))
            return false;
    return !peek(text) && !cursor_left(text) && array->descr && array->layout.order &&
           array->layout.rank >= 0;
}

static bool read_header(struct cursor *cursor, struct npy_array *array, GError **error)
{
    const void *magic = cursor_take(cursor, strlen(NPY_MAGIC));
    if (!magic || memcmp(magic, NPY_MAGIC, strlen(NPY_MAGIC)) != 0)
        return fail(error, "it does not start as an array of NumPy's does");
    unsigned major = cursor_uint(cursor, 1), minor = cursor_uint(cursor, 1);
    if (!cursor->failed && (major < 1 || major > 3 || minor))
        return fail(error, "its format is version %u.%u, and only 1.0, 2.0 and 3.0 are known",
                    major, minor);
    size_t length = cursor_uint(cursor, major == 1 ? sizeof(uint16_t) : sizeof(uint32_t));
    if (length > LONGEST_HEADER)
        return fail(error, "its header claims to be longer than 1 MiB");
    struct cursor text = cursor_over(cursor_take(cursor, length), length);
    if (cursor->failed)
        return fail(error, "it ends inside its header");
    if (!take_dictionary(&text, array))
        return fail(error, "its header is malformed, at character %zu", text.position);
    if (array->layout.rank > LAYOUT_MAX_RANK)
        return fail(error, "it has %d axes, and ND4J's arrays have at most %d", array->layout.rank,
                    LAYOUT_MAX_RANK);
    return true;
}

/* ## The elements */

static const struct dtype *dtype_of(char kind, int64_t size)
{
    static const struct {
        char kind;
        const char *stem;
    } stems[] = {{'f', "float"}, {'i', "int"}, {'u', "uint"}};
    if (kind == 'b' && size == 1)
        return dtype_named("bool");
    for (size_t i = 0; i < G_N_ELEMENTS(stems) && size <= (int64_t)sizeof(double); i++) {
        g_autofree char *name = g_strdup_printf("%s%d", stems[i].stem, (int)size * 8);
        if (stems[i].kind == kind)
            return dtype_named(name);
    }
    return NULL;
}

/* From a type such as "<f4" or "<M8[ns]". Sets the array's dtype, if it is one of ND4J's. */
static bool read_type(struct npy_array *array, int64_t *size, GError **error)
{
    const char *type = array->descr + (array->descr[0] && strchr("<>|=", array->descr[0]));
    if (type[0] == 'O')
        return fail(error, "it holds pickled Python objects, which oplog does not load; save each "
                           "array by itself, as in numpy.savez(file, *arrays)");
    struct cursor rest = cursor_over(type, strlen(type));
    char kind = (char)cursor_uint(&rest, 1);
    if (!kind || !strchr("biufcmMSUV", kind) || !take_size(&rest, size) ||
        (cursor_left(&rest) && kind != 'm' && kind != 'M') ||
        (kind == 'U' && __builtin_mul_overflow(*size, BYTES_A_CHARACTER, size)))
        return fail(error, "its type '%.40s' is none of NumPy's", array->descr);
    array->layout.dtype = dtype_of(kind, *size);
    return true;
}

static bool count_bytes(struct layout *layout, int64_t size, int64_t *bytes)
{
    layout->length = 1;
    for (int i = 0; i < layout->rank; i++)
        if (__builtin_mul_overflow(layout->length, layout->shape[i], &layout->length))
            return false;
    return !__builtin_mul_overflow(layout->length, size, bytes);
}

static void swap_bytes(uint8_t *data, size_t bytes, size_t size)
{
    for (uint8_t *element = data; element < data + bytes; element += size) {
        for (size_t i = 0; i < size / 2; i++) {
            uint8_t kept = element[i];
            element[i] = element[size - 1 - i];
            element[size - 1 - i] = kept;
        }
    }
}

static void copy_elements(struct npy_array *array, const uint8_t *stored, size_t bytes)
{
    const struct layout *layout = &array->layout;
    array->elements = (struct elements){layout->dtype, layout->length, stored, bytes};
    uint8_t *data = g_malloc(MAX(bytes, 1));
    if (layout->order == 'f') {
        struct arrangement reversal = {.rank = layout->rank};
        for (int i = 0; i < layout->rank; i++) {
            reversal.axes[i] = layout->rank - 1 - i;
            reversal.shape[i] = layout->shape[reversal.axes[i]];
        }
        arrangement_apply(&reversal, &array->elements, data);
    } else {
        memcpy(data, stored, bytes);
    }
    if (array->descr[0] == '>')
        swap_bytes(data, bytes, layout->dtype->size);
    array->elements.data = data;
}

static bool read_elements(struct cursor *cursor, struct npy_array *array, GError **error)
{
    /* The size of a record would take all of NumPy's types to work out. */
    bool has_records = g_str_equal(array->descr, RECORDS);
    int64_t size = 0, bytes;
    if (!has_records && !read_type(array, &size, error))
        return false;
    if (!count_bytes(&array->layout, size, &bytes))
        return fail(error, "its shape is too large for any array");
    size_t left = cursor_left(cursor);
    const uint8_t *stored = cursor_take(cursor, has_records ? left : (size_t)bytes);
    if (!stored)
        return fail(error,
                    "it is cut short: its shape needs %" G_GINT64_FORMAT " bytes, and it has %zu",
                    bytes, left);
    if (array->layout.dtype)
        copy_elements(array, stored, bytes);
    return true;
}

struct npy_array *npy_read(struct cursor *cursor, GError **error)
{
    g_autoptr(NpyArray) array = g_new0(struct npy_array, 1);
    return read_header(cursor, array, error) && read_elements(cursor, array, error)
               ? g_steal_pointer(&array)
               : NULL;
}

void npy_array_free(struct npy_array *array)
{
    g_free(array->name);
    g_free(array->descr);
    g_free((void *)array->elements.data);
    g_free(array);
}
