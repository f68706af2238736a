#include "indexer/language.h"
#include "tests/unit/check.h"

#define assert_classes(name, text, expected)                                                       \
    assert_text(g_strdelimit(language_classes(name, text), "\n", ' '), expected)

TEST(java)
{
    assert_classes("A.java",
                   "// package no;\r/* /* class No */ @Tag(X.class) package a . /**/ b;\n"
                   "import c.record.D; class A { char c = '}', d = '\\''; String s = \"}\\\"}\";\n"
                   "String t = \"\"\"\n}\\\"\"\"}\"\"\"; class Inner {} }\n"
                   "@interface B {} enum C {} record D(int x) {}",
                   "a.b.A a.b.B a.b.C a.b.D");
    assert_classes("package-info.java", "package a;", "a.package-info");
    assert_classes("Empty.java", "", "Empty");
}

TEST(kotlin)
{
    assert_classes("Foo.kt",
                   "/* /* */ package no */ package a.`in`.b\nval k = X::class\n"
                   "val s = \"\"\"{\\\"\"\"\nenum class E {}\nobject `O o`\nval o = object : R {}",
                   "a.in.b.E a.in.b.O o a.in.b.FooKt");
    assert_classes("Foo.kt", "@file:JvmName(\"Tools\")\npackage a\n@JvmName(\"g\") fun f() {}",
                   "a.Tools");
}

TEST(scala)
{
    assert_classes("F.scala",
                   "package a.b\npackage c\nclass A { val s = 'sym; def f = { 1 } }\n"
                   "package d { object B; package e { trait C } }\n"
                   "package object p { class Inner }\ncase class D(x: Int)",
                   "a.b.c.A a.b.c.d.B a.b.c.d.e.C a.b.c.p.package a.b.c.D a.b.c.F$package");
    assert_classes("F.scala", "package a:\n  class A\n\npackage b:\n  enum B:\n    case C",
                   "a.A b.B b.F$package");
}

TEST(groovy)
{
    assert_classes("run-it.groovy",
                   "#!/usr/bin/env groovy /*\npackage a\nprintln 'class No {'\n"
                   "def s = '''\nclass No {'''\n[1].each { }\ntrait T {}",
                   "a.T a.run-it");
}

TEST(a_file_may_end_anywhere)
{
    const char text[] =
        "package a.`b` { '\\' '\u00e9' \"\\\"\" /* /* */ */ \"\"\" \\\"\"\" } class";
    const char *const names[] = {"A.java", "A.kt", "A.scala", "A.groovy"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        for (const char *end = text; *end; end = g_utf8_next_char(end)) {
            g_autofree char *start = g_strndup(text, end - text);
            g_autofree char *classes = language_classes(names[i], start);
            assert_non_null(strchr(classes, 'A'));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(java),
        cmocka_unit_test(kotlin),
        cmocka_unit_test(scala),
        cmocka_unit_test(groovy),
        cmocka_unit_test(a_file_may_end_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
