#include "indexer/stack_trace.h"
#include "indexer/unescape.h"
#include "tests/unit/check.h"

static GArray *parse(char *const *lines)
{
    return stack_trace_parse(lines, (const char *[]){"lib.", NULL});
}

static char *frame_in(char *line)
{
    g_autoptr(GArray) trace = parse((char *[]){line, NULL});
    const struct frame *frame = &g_array_index(trace, struct stack_trace_line, 0).frame;
    return frame->class_name ? frame_text(frame) : g_strdup("none");
}

/* "LINE:METHOD" for each site. */
static char *sites_in(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GArray) trace = parse(lines);
    GString *sites = g_string_new(NULL);
    for (guint i = 0; i < trace->len; i++) {
        const struct stack_trace_line *line = &g_array_index(trace, struct stack_trace_line, i);
        if (line->is_site)
            g_string_append_printf(sites, "%u:%s ", i, line->frame.method);
    }
    return g_strchomp(g_string_free(sites, FALSE));
}

TEST(a_frame_is_found_in_all_its_dresses)
{
    char *const lines[] = {
        "\tat a.B$1.f(B.java:12)",
        "a.B$1.f(B.java:12)",
        "    at a.B$1.f (B.java:12)",
        "\u00a0 at\u00a0a.B$1.f(B.java:12)",
        "\tat java.base/a.B$1.f(B.java:12)",
        "\tat app//a.B$1.f(B.java:12)",
        "\tat my.loader/my.module@9.0/a.B$1.f(B.java:12)",
        "\tat a.B$1.f(my.module@17.0.2/B.java:12)",
        "\tat a.B$1.f(B.java:12) ~[x.jar:1]",
        "2024-01-31 12:00:00 [main] ERROR c.D.log(D.java:3) - \tat a.B$1.f(B.java:12) [x.jar:?]",
        "Jan 31 box java[1]: #011at a.B$1.f(B.java:12)",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        assert_text(frame_in(lines[i]), "a.B$1.f(B.java:12)");
    assert_text(frame_in("at a.B.adds two(B.kt:3)"), "a.B.adds two(B.kt:3)");
    assert_text(frame_in("at a.B.f(java.base@17/Native Method)"), "a.B.f(Unknown Source)");
    assert_text(frame_in("at app//a.B$$Lambda$1/0x0800c0.run(Unknown Source)"),
                "a.B$$Lambda$1/0x0800c0.run(Unknown Source)");
    assert_text(frame_in("a.Failure: bad call(B.java:3)"), "none");
}

TEST(each_exception_has_its_site_even_among_the_frames_left_out)
{
    assert_text(sites_in("E: a message\n"
                         "that goes on\n"
                         "\tat lib.L.f(L.java:1)\n"
                         "\tat a.A.outer(A.java:2)\n"
                         "\tat a.A.main(A.java:3)\n"
                         "\tSuppressed: S\n"
                         "\t\tat a.A.close(A.java:4)\n"
                         "\t\tat a.A.tidy(A.java:5)\n"
                         "\t\t... 1 more\n"
                         "\tCaused by: T\n"
                         "\t\tat lib.L.g(L.java:6)\n"
                         "\t\t... 2 more\n"
                         "Caused by: C\n"
                         "\tat lib.L.h(L.java:7)\n"
                         "\t... 2 common frames omitted\n"
                         "Caused by: D\n"
                         "\t... 99 more"),
                "3:outer 6:close 11:tidy 14:outer");
}

TEST(each_thread_of_a_dump_has_its_site)
{
    assert_text(sites_in("\"main\" #1 prio=5\n"
                         "   java.lang.Thread.State: RUNNABLE\n"
                         "\tat a.A.f(A.java:1)\n"
                         "\t- locked <0x1> (a java.lang.Object)\n"
                         "\n"
                         "\tat a.A.main(A.java:2)\n"
                         "\n"
                         "\"worker\" #2\n"
                         "\tat lib.L.park(Native Method)\n"
                         "\tat a.A.work(A.java:3)"),
                "2:f 9:work");
}

TEST(a_trace_comes_back_from_the_forms_that_logs_give_it)
{
    static const char trace[] = "E: no\n\tat a.B.<init>(B.java:1)\n\tat m/a.C.f(C.java:2)\n"
                                "Caused by: F\n\t... 2 more\n";
    static const char *const forms[] = {
        trace,
        /* Logstash's encoder, with escapes of Gson's and of PHP's. */
        "{\"message\":\"a \\\"b\\\"\",\"stack_trace\":\"E: no\\r\\n\\tat a.B.\\u003cinit\\u003e"
        "(B.java:1)\\n\\tat m\\/a.C.f(C.java:2)\\nCaused by: F\\n\\t... 2 more\\n\",\"n\":1}",
        /* After a prefix, and cut short. */
        "box app[1]: {\"e\": \"E: no\\n\\tat a.B.<init>(B.java:1)\\n\\tat m/a.C.f(C.java:2)\\n"
        "Caused by: F\\n\\t... 2 more",
        /* Docker's, of a console and of JSON. */
        "{\"log\":\"E: no\\n\",\"stream\":\"stderr\"}\n"
        "{\"log\":\"\\u0009at a.B.<init>(B.java:1)\\n\",\"stream\":\"stderr\"}\n"
        "{\"log\":\"\\tat m/a.C.f(\\u001b[1mC.java:2\\u001b[m)\\n\",\"stream\":\"stderr\"}\n"
        "{\"log\":\"Caused by: F\\n\"}\n{\"log\":\"\\t... 2 more\\n\"}\n",
        "{\"log\":\"{\\\"e\\\":\\\"E: no\\\\n\\\\tat a.B.<init>(B.java:1)\\\\n\\\\tat m/a.C.f"
        "(C.java:2)\\\\nCaused by: F\\\\n\\\\t... 2 more\\\"}\\n\"}",
        "E: no\\n\\tat a.B.<init>(B.java:1)\\n\\tat m/a.C.f(C.java:2)\\nCaused by: F\\n\\t... 2 "
        "more",
        "#033[31mE: no#015#012#011at a.B.<init>(B.java:1)#012#011at m/a.C.f(C.java:2)#012"
        "Caused by: F#012#011... 2 more",
        "\033[1;31mE\033[m: no\033[K\n\t\033[1mat\033[m a.B.<init>(\033[1mB.java:1\033[m)\n"
        "\t^[[1mat^[[m m/a.C.f(C.java:2)\n\u241b[1mCaused by\u241b[m: F\n\t... 2 more",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        assert_text(unescape_stack_trace(forms[i]), trace);
    assert_text(
        unescape_stack_trace("at a.B.f(B.java:1) ~[x.jar:1] at a.B.g(B.java:2) Caused by: F"),
        "at a.B.f(B.java:1) ~[x.jar:1]\n\tat a.B.g(B.java:2)\n\tCaused by: F\n");
    assert_text(unescape_stack_trace("[\"\\ud83d\\ude00\\ud83d\\u0000 at a.f(A.java:1)\"]"),
                "\U0001f600\ufffd at a.f(A.java:1)\n");
}

TEST(what_only_looks_escaped_stays)
{
    static const char text[] = "E: C:\\new\\temp is not {\"a\":\"b\\n\"}\n\n\"main\" #12 prio=5\n"
                               "[ERROR] \tat a.B.f(B.java:1)\n";
    assert_text(unescape_stack_trace(text), text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_is_found_in_all_its_dresses),
        cmocka_unit_test(each_exception_has_its_site_even_among_the_frames_left_out),
        cmocka_unit_test(a_trace_comes_back_from_the_forms_that_logs_give_it),
        cmocka_unit_test(what_only_looks_escaped_stays),
        cmocka_unit_test(each_thread_of_a_dump_has_its_site),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
