#include "reports/common/export_dir.h"
#include "reports/common/spill.h"
#include "tests/unit/sample_log.h"

#include <unistd.h>

static bool export_files(const char *const *stems, const char *text, GError **error)
{
    g_autoptr(ExportDir) folder = export_dir_open("out", error);
    for (; folder && *stems; stems++)
        fputs(text, export_dir_add(folder, *stems, ".json", NULL));
    return folder && export_dir_commit(folder, error);
}

#define EXPORT(text, error, ...) export_files((const char *[]){__VA_ARGS__, NULL}, text, error)

static char *content_of(const char *path)
{
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("absent");
}

static int count_files(const char *path)
{
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    int count = 0;
    while (g_dir_read_name(listing))
        count++;
    return count;
}

TEST(any_stem_gives_a_file_of_its_own_in_the_folder)
{
    g_autofree char *long_one = g_strnfill(1000, 'x');
    g_autofree char *longer = g_strnfill(1001, 'x');
    assert_true(EXPORT("1", NULL, "../up", "..%2Fup", "/root", ".", "", "a\nb", long_one, longer));
    assert_text(content_of("out/%2E.%2Fup.json"), "1");
    assert_int_equal(count_files("out"), 8 + 1);
    assert_int_equal(count_files("."), 1);
    assert_true(EXPORT("2", NULL, "a"));
    assert_int_equal(count_files("out"), 1 + 1);
}

TEST(a_changed_file_is_no_longer_oplogs)
{
    assert_true(EXPORT("1", NULL, "a", "b"));
    g_file_set_contents("out/b.json", "x", -1, NULL);
    g_autoptr(GError) error = NULL;
    assert_false(EXPORT("2", &error, "a", "b"));
    assert_error(error, "out/b.json is in the way");
    assert_text(content_of("out/a.json"), "1");
    assert_true(EXPORT("3", NULL, "a"));
    assert_text(content_of("out/a.json"), "3");
    assert_text(content_of("out/b.json"), "x");
}

TEST(links_and_the_list_lead_nowhere_outside)
{
    assert_true(EXPORT("1", NULL, "a"));
    g_file_set_contents("outside.json", "1", -1, NULL);
    g_autofree char *list = content_of("out/.oplog-files");
    g_autofree char *altered = g_strdup_printf("%s%.16s ../outside.json\n\n", list, list);
    g_file_set_contents("out/.oplog-files", altered, -1, NULL);
    assert_int_equal(symlink("../outside.json", "out/link.json"), 0);
    assert_false(EXPORT("2", NULL, "link"));
    assert_true(EXPORT("2", NULL, "b"));
    assert_text(content_of("outside.json"), "1");
    assert_text(content_of("out/a.json"), "absent");
}

TEST(two_exports_do_not_share_a_folder)
{
    g_autoptr(ExportDir) first = export_dir_open("out", NULL);
    fputs("1", export_dir_add(first, "a", ".json", NULL));
    g_autoptr(GError) error = NULL;
    assert_false(EXPORT("2", &error, "a"));
    assert_error(error, "another export");
    assert_true(export_dir_commit(first, NULL));
    assert_text(content_of("out/a.json"), "1");
}

static void gather(const char *text, size_t size, void *all)
{
    g_string_append_len(all, text, (gssize)size);
}

TEST(a_spill_gives_each_group_its_pieces_in_order)
{
    enum { GROUPS = 7, PIECES = 100000 };
    g_autoptr(ExportDir) folder = export_dir_open("out", NULL);
    g_autoptr(Spill) spill = spill_new(export_dir_scratch(folder, NULL));
    g_autoptr(GString) piece = g_string_new(NULL);
    for (int i = 0; i < PIECES; i++) {
        g_string_printf(piece, "%200d", i);
        assert_true(spill_add(spill, i % GROUPS, piece));
    }
    for (int group = GROUPS; group-- > 0;) {
        g_autoptr(GString) all = g_string_new(NULL);
        assert_true(spill_drain(spill, group, gather, all));
        g_string_truncate(piece, 0);
        for (int i = group; i < PIECES; i += GROUPS)
            g_string_append_printf(piece, "%200d", i);
        assert_true(g_string_equal(all, piece));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(any_stem_gives_a_file_of_its_own_in_the_folder),
        folder_test(a_changed_file_is_no_longer_oplogs),
        folder_test(links_and_the_list_lead_nowhere_outside),
        folder_test(two_exports_do_not_share_a_folder),
        folder_test(a_spill_gives_each_group_its_pieces_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
