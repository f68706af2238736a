/* Which frames are an op's site and its caller. */
#include "indexer/site.h"
#include "tests/unit/check.h"

#define ADD "org.nd4j.linalg.api.ndarray.BaseNDArray.add "
#define FIT ADD "org.deeplearning4j.nn.layers.BaseLayer.activate "
#define JUNIT " java.lang.reflect.Method.invoke org.junit.runners.ParentRunner.run"

/* "SITE CALLER", as depths, for methods from the innermost out. */
static char *chosen(const char *methods, const char *package)
{
    struct stack *stack = stack_new();
    g_auto(GStrv) words = g_strsplit(methods, " ", -1);
    for (char **word = words; *word; word++) {
        char *dot = strrchr(*word, '.');
        *dot = '\0';
        struct frame frame = {.class_name = *word, .method = dot + 1};
        g_array_append_val(stack->frames, frame);
    }
    g_auto(GStrv) skipped = site_prefixes(NULL);
    site_choose(stack, (const char *const *)skipped,
                package ? (const char *const[]){package, NULL} : NULL);
    char *text = g_strdup_printf("%d %d", stack->site, stack->caller);
    stack_free(stack);
    return text;
}

TEST(examples_and_main_classes_are_the_users)
{
    assert_text(chosen(FIT "org.deeplearning4j.examples.sample.Net.train app.A.main", NULL), "1 2");
    assert_text(chosen(FIT "org.deeplearning4j.Mine$1.run org.deeplearning4j.Mine.main", NULL),
                "1 2");
    assert_text(chosen(FIT "org.deeplearning4j.Min.run org.deeplearning4j.Mine.main", NULL), "1 3");
    assert_text(chosen(FIT "java.lang.Thread.run", NULL), "1 -1");
}

TEST(tests_are_the_users_and_their_frameworks_are_not)
{
    assert_text(chosen(FIT "org.nd4j.Checks.helper org.nd4j.Checks.adds" JUNIT, NULL), "1 2");
    assert_text(chosen(ADD "org.nd4j.linalg.api.rng.Checks.adds" JUNIT, NULL), "1 1");
    assert_text(chosen(ADD "org.junit.Assert.assertEquals app.A.adds" JUNIT, NULL), "2 2");
    assert_text(chosen(FIT "org.nd4j.NetTests.lambda$adds$0 java.lang.Thread.run", NULL), "1 2");
    assert_text(chosen(FIT "java.lang.reflect.Method.invoke app.A.main", NULL), "1 3");
}

TEST(named_packages_come_first)
{
    assert_text(chosen(FIT "com.vendor.Trainer.fit com.acme.A.main", NULL), "1 2");
    assert_text(chosen(FIT "com.vendor.Trainer.fit com.acme.A.main", "com.acme."), "1 3");
    assert_text(chosen(FIT "com.vendor.Trainer.run", "com.acme."), "1 2");
    assert_text(chosen(FIT "com.acme.A.main", "org.deeplearning4j.nn.layers."), "1 1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(examples_and_main_classes_are_the_users),
        cmocka_unit_test(tests_are_the_users_and_their_frameworks_are_not),
        cmocka_unit_test(named_packages_come_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
