/* The table of ops names only ops that exist, in the real libraries of $ALL_JARS. */
#include "analysis/ops/semantics.h"
#include "nd4j/entries.h"
#include "nd4j/legacy_ops.h"
#include "tests/unit/check.h"

#include <string.h>
#include <zip.h>

static GHashTable *names_in_table(void)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const struct semantics *row = semantics_table; row->names; row++) {
        g_autofree char **own = g_strsplit(row->names, " ", -1);
        for (char **name = own; *name; name++)
            assert_true(g_hash_table_add(names, *name));
    }
    return names;
}

static void strike_built_in(GHashTable *names)
{
    for (const struct legacy_family *family = legacy_families; family < legacy_families + FAMILIES;
         family++)
        for (unsigned number = 0; number < family->count; number++)
            g_hash_table_remove(names, family->ops[number].name ?: "");
    g_autoptr(GArray) entries = entries_new();
    for (guint i = 0; i < entries->len; i++)
        g_hash_table_remove(names, g_array_index(entries, struct entry, i).name);
}

static GBytes *library_of(const char *release)
{
    g_autofree char *path = g_strdup_printf("%s/%s/nd4j-native-1.0.0-%s-linux-x86_64.jar",
                                            g_getenv("ALL_JARS"), release, release);
    zip_t *jar = zip_open(path, ZIP_RDONLY, NULL);
    assert_non_null(jar);
    zip_stat_t member;
    assert_int_equal(zip_stat(jar, "libnd4jcpu.so", ZIP_FL_NODIR, &member), 0);
    char *bytes = g_malloc(member.size);
    zip_file_t *file = zip_fopen_index(jar, member.index, 0);
    assert_int_equal(zip_fread(file, bytes, member.size), member.size);
    zip_fclose(file);
    zip_discard(jar);
    return g_bytes_new_take(bytes, member.size);
}

/* Each custom op is a C++ class of its name, with this method. */
static gboolean is_custom_op(gpointer name, G_GNUC_UNUSED gpointer value, gpointer library)
{
    g_autofree char *symbol =
        g_strdup_printf("3ops%zu%s18validateAndExecute", strlen(name), (char *)name);
    size_t size;
    const char *bytes = g_bytes_get_data(library, &size);
    return memmem(bytes, size, symbol, strlen(symbol)) != NULL;
}

TEST(every_name_stands_once_and_is_an_op_of_some_release)
{
    static const char *const releases[] = {"M2.1", "beta6", "M1.1", "beta7", "M2"};
    g_autoptr(GHashTable) names = names_in_table();
    strike_built_in(names);
    for (size_t i = 0; i < G_N_ELEMENTS(releases) && g_hash_table_size(names); i++) {
        g_autoptr(GBytes) library = library_of(releases[i]);
        g_hash_table_foreach_remove(names, is_custom_op, library);
    }
    g_autofree char **unknown = (char **)g_hash_table_get_keys_as_array(names, NULL);
    g_autofree char *list = g_strjoinv(" ", unknown);
    assert_string_equal(list, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_name_stands_once_and_is_an_op_of_some_release),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
