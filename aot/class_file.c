#include "aot/class_file.h"

#include "base/zip.h"

enum { TAG_UTF8 = 1, TAG_LONG = 5, TAG_DOUBLE = 6, TAG_CLASS = 7, MOST_BYTES = 4 << 20 };

/* Of what follows each tag of the constant pool, as in section 4.4 of the JVM's specification. */
static const uint8_t entry_bytes[] = {
    [3] = 4,  [4] = 4,  [5] = 8,  [6] = 8,  [7] = 2,  [8] = 2,  [9] = 4,  [10] = 4,
    [11] = 4, [12] = 4, [15] = 3, [16] = 2, [17] = 4, [18] = 4, [19] = 2, [20] = 2};

static unsigned short_at(const uint8_t *bytes)
{
    return bytes ? bytes[0] << 8 | bytes[1] : 0;
}

/* Pointers to its entries' tags, by their indexes; or NULL. */
static GPtrArray *read_pool(struct cursor *bytes)
{
    g_autoptr(GPtrArray) pool = g_ptr_array_new();
    g_ptr_array_set_size(pool, (gint)short_at(cursor_take(bytes, 2)));
    for (guint i = 1; i < pool->len; i++) {
        const uint8_t *tag = cursor_take(bytes, 3);
        if (!tag || *tag >= G_N_ELEMENTS(entry_bytes) || (*tag != TAG_UTF8 && !entry_bytes[*tag]) ||
            !cursor_take(bytes, *tag == TAG_UTF8 ? short_at(tag + 1) : entry_bytes[*tag] - 2U))
            return NULL;
        pool->pdata[i] = (gpointer)tag;
        i += *tag == TAG_LONG || *tag == TAG_DOUBLE;
    }
    return g_steal_pointer(&pool);
}

static const uint8_t *entry_at(const GPtrArray *pool, unsigned index, uint8_t tag)
{
    const uint8_t *entry = index < pool->len ? pool->pdata[index] : NULL;
    return entry && *entry == tag ? entry + 1 : NULL;
}

static void add_supertype(GStrvBuilder *names, const GPtrArray *pool, struct cursor *bytes)
{
    const uint8_t *class_entry = entry_at(pool, short_at(cursor_take(bytes, 2)), TAG_CLASS);
    const uint8_t *text = entry_at(pool, short_at(class_entry), TAG_UTF8);
    g_autofree char *name = text ? g_strndup((const char *)text + 2, short_at(text)) : NULL;
    if (name)
        g_strv_builder_add(names, g_strdelimit(name, "/", '.'));
}

struct class_file class_file_parse(struct cursor bytes)
{
    const uint8_t *header = cursor_take(&bytes, 8);
    g_autoptr(GPtrArray) pool =
        header && memcmp(header, "\xca\xfe\xba\xbe", 4) == 0 ? read_pool(&bytes) : NULL;
    if (!pool || !cursor_take(&bytes, 4))
        return (struct class_file){0};
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    add_supertype(names, pool, &bytes);
    for (unsigned left = short_at(cursor_take(&bytes, 2)); left > 0; left--)
        add_supertype(names, pool, &bytes);
    return (struct class_file){(int)short_at(header + 6), g_strv_builder_end(names)};
}

struct class_file class_file_read(const char *source, const char *class_name)
{
    g_autofree char *path = source && g_str_has_prefix(source, "file:")
                                ? g_uri_unescape_string(source + strlen("file:"), NULL)
                                : NULL;
    g_autofree char *folders = g_strdelimit(g_strdup(class_name), ".", '/');
    g_autofree char *member = g_strconcat(folders, ".class", NULL);
    g_autoptr(zip_t) jar =
        path && g_file_test(path, G_FILE_TEST_IS_REGULAR) ? zip_open(path, ZIP_RDONLY, NULL) : NULL;
    g_autoptr(zip_file_t) file = jar ? zip_fopen(jar, member, 0) : NULL;
    g_autofree uint8_t *bytes = file ? g_malloc(MOST_BYTES) : NULL;
    zip_int64_t size = file ? zip_fread(file, bytes, MOST_BYTES) : 0;
    return class_file_parse(cursor_over(bytes, (size_t)MAX(size, 0)));
}

void class_file_clear(struct class_file *file)
{
    g_strfreev(file->supertypes);
}
