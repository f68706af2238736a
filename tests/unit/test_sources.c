#include "indexer/sources.h"
#include "tests/unit/sample_log.h"

#include <unistd.h>

static void save(const char *path, const char *text)
{
    g_autofree char *folder = g_path_get_dirname(path);
    assert_int_equal(g_mkdir_with_parents(folder, 0700), 0);
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

/* What the log of an op at line 3 of Main.java, in that class, holds as that line. */
static char *line_of(const char *class_name)
{
    struct log_writer *writer = sample_writer("run.db", NULL);
    struct stack *stack = stack_new();
    struct frame frame = {g_intern_string(class_name), g_intern_string("run"),
                          g_intern_string("Main.java"), 3};
    g_array_append_val(stack->frames, frame);
    stack->id = 1;
    stack->site = 0;
    log_writer_add_stack(writer, stack);
    g_autoptr(Op) op = sample_op(0, "add");
    op->stack = stack;
    log_writer_add_op(writer, op, false);
    sources_add(writer, (char *[]){"src", NULL});
    sample_finish(writer);
    stack_free(stack);

    g_autoptr(LogReader) reader = sample_reader("run.db");
    char *text = log_reader_source(reader, &frame, frame.line) ?: g_strdup("");
    assert_text(sample_sql("run.db", "SELECT sourceCodeLine FROM OpLogEvent"), text);
    return text;
}

TEST(files_of_one_name_go_by_their_package)
{
    save("src/one/Main.java", "/*\n package b; */ package a.b;\nfirst();\n");
    save("src/two/Main.java", "package b;\n\nsecond();\n");
    save("src/Main.java", "class Main {\n// package a.b;\nthird();\n");
    assert_int_equal(symlink("..", "src/one/loop"), 0);
    assert_text(line_of("a.b.Main$Inner"), "first();");
    assert_text(line_of("b.Main"), "second();");
    assert_text(line_of("Main"), "third();");
    assert_text(line_of("c.Main"), "");
}

TEST(lines_keep_their_numbers_however_a_file_is_saved)
{
    const char *const texts[] = {
        "\ufeffpackage a;\r\n\r\ngo(\"\u00e9\");\r\n",
        "package a;\r\rgo(\"\u00e9\");",
        "package a; // caf\xe9\n\f\ngo(\"\u00e9\");\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        save("src/Main.java", texts[i]);
        assert_text(line_of("a.Main"), "go(\"\u00e9\");");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(files_of_one_name_go_by_their_package),
        folder_test(lines_keep_their_numbers_however_a_file_is_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
