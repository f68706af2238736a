#include "reports/common/json.h"
#include "tests/unit/check.h"

static char *finished(struct json *out)
{
    return g_strdup(json_finish(out)->str);
}

TEST(what_is_open_is_closed_with_its_own_bracket)
{
    g_autoptr(Json) out = json_new_object();
    json_begin_array(out, "empty");
    json_end(out);
    json_add_text(out, "text", "{[");
    json_begin_array(out, "rows");
    json_add_null(out, NULL);
    json_begin_object(out, NULL);
    json_add_integer(out, "n", 1);
    assert_text(finished(out), "{\"empty\":[],\"text\":\"{[\",\"rows\":[null,{\"n\":1}]}");
}

TEST(a_flush_forgets_neither_commas_nor_brackets)
{
    g_autofree char *flushed = NULL;
    size_t size;
    FILE *file = open_memstream(&flushed, &size);
    g_autoptr(Json) out = json_new_array();
    for (int i = 0; i < 2; i++) {
        json_flush(out, file);
        json_add_integer(out, NULL, i);
    }
    fclose(file);
    assert_string_equal(flushed, "[0");
    assert_text(finished(out), ",1]");
}

TEST(members_of_another_writer_may_be_none)
{
    g_autoptr(Json) members = json_new();
    g_autoptr(Json) out = json_new_object();
    json_add_flag(out, "a", true);
    json_add_members(out, members);
    json_add_count(members, "b", -1);
    json_add_count(members, "c", 2);
    json_newline(out);
    json_add_members(out, members);
    assert_text(finished(out), "{\"a\":true,\n\"b\":null,\"c\":2}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_open_is_closed_with_its_own_bracket),
        cmocka_unit_test(a_flush_forgets_neither_commas_nor_brackets),
        cmocka_unit_test(members_of_another_writer_may_be_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
