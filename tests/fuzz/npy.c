/* An input is a .npy or .npz file. Each of its arrays is then arranged as its own transpose. */
#include "analysis/query/arrangement.h"
#include "reports/shell/find/array_files.h"
#include "tests/fuzz/fuzz.h"

#include <zip.h>

enum { ROOM = 1 << 20 };

static void seed_archive(const GString *array, zip_int32_t method)
{
    zip_t *zip = zip_open("seed.npz", ZIP_CREATE | ZIP_TRUNCATE, NULL);
    zip_int64_t entry =
        zip_file_add(zip, "arr_0.npy", zip_source_buffer(zip, array->str, array->len, 0), 0);
    zip_set_file_compression(zip, entry, method, 0);
    g_assert_cmpint(zip_close(zip), ==, 0);
    g_autofree char *bytes = NULL;
    size_t size;
    g_assert_true(g_file_get_contents("seed.npz", &bytes, &size, NULL));
    fuzz_seed(bytes, size);
}

static void seed(char version, const char *descr, const char *fortran, const char *shape, int bytes)
{
    g_autofree char *header = g_strdup_printf("{'descr': %s, 'fortran_order': %s, 'shape': %s, }\n",
                                              descr, fortran, shape);
    g_autoptr(GString) file = g_string_new(NPY_MAGIC);
    g_string_append_len(file, (char[]){version, 0, (char)strlen(header), 0, 0, 0},
                        version == 1 ? 4 : 6);
    g_string_append(file, header);
    for (int i = 0; i < bytes; i++)
        g_string_append_c(file, (char)i);
    fuzz_seed(file->str, file->len);
    seed_archive(file, version == 1 ? ZIP_CM_STORE : ZIP_CM_DEFLATE);
}

void fuzz_start(void)
{
    seed(1, "'<f4'", "False", "(2, 3)", 24);
    seed(2, "'>i2'", "True", "(2L, 1L, 3L, 2L)", 24);
    seed(3, "[('a', '<f4', (2,)), ('\\']', '|b1')]", "False", "(1,)", 9);
    seed(1, "'|b1'", "False", "()", 1);
    seed(1, "'<U3'", "True", "(0, 5)", 0);
}

static void arrange(const struct npy_array *array)
{
    struct layout reversed = array->layout;
    for (int i = 0; i < reversed.rank; i++)
        reversed.shape[i] = array->layout.shape[reversed.rank - 1 - i];
    g_autoptr(GArray) ways = arrangements_between(&array->layout, &reversed);
    g_autofree uint8_t *to = g_malloc(array->elements.bytes);
    arrangement_apply(&g_array_index(ways, struct arrangement, ways->len - 1), &array->elements,
                      to);
}

void fuzz_one(struct cursor *input)
{
    g_auto(ArrayFiles) files = array_files_new();
    files.room = ROOM;
    g_autoptr(GError) error = NULL;
    bool is_read = array_files_add_bytes(&files, "input.npy", input, &error);
    g_assert_true(is_read == !error);
    for (guint i = 0; i < files.arrays->len; i++) {
        const struct npy_array *array = files.arrays->pdata[i];
        g_assert_true(!array->layout.dtype || elements_are_sound(&array->elements));
        if (array->elements.length)
            arrange(array);
    }
}
