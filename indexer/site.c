#include "indexer/site.h"

#include <string.h>

#define JDK_PREFIXES "java.", "javax.", "jdk.", "sun.", "com.sun."
#define LANGUAGE_PREFIXES                                                                          \
    "kotlin.", "scala.", "groovy.", "org.codehaus.groovy.", "org.apache.groovy."
#define TEST_PREFIXES "org.junit.", "junit.", "org.testng.", "org.hamcrest.", "org.assertj."

/* The classes that only carry an op from the line that asked for it down to libnd4j. */
static const char *const carriers[] = {
    "org.nd4j.nativeblas",
    "org.nd4j.interceptor",
    "org.nd4j.linalg.api.blas",
    "org.nd4j.linalg.api.ndarray",
    "org.nd4j.linalg.api.ops",
    "org.nd4j.linalg.api.rng",
    "org.nd4j.linalg.api.shape",
    "org.nd4j.linalg.cpu.nativecpu",
    "org.nd4j.linalg.factory",
    "org.nd4j.linalg.jcublas",
    "org.nd4j.linalg.ops.transforms",
    "org.deeplearning4j.nn.updater",
    "org.bytedeco",
    "org.apache.spark.",
    JDK_PREFIXES,
    LANGUAGE_PREFIXES,
    TEST_PREFIXES,
    NULL,
};

/* Examples and tests share these packages with the libraries. */
static const char *const shared_packages[] = {"org.nd4j.", "org.deeplearning4j.", NULL};
static const char *const libraries[] = {
    "org.bytedeco.", "org.apache.spark.", JDK_PREFIXES, LANGUAGE_PREFIXES, TEST_PREFIXES, NULL,
};
static const char *const runners[] = {TEST_PREFIXES, NULL};
static const char *const reflection[] = {
    "java.lang.reflect.", "java.lang.invoke.", "jdk.internal.reflect.", "sun.reflect.", NULL,
};

GStrv site_prefixes(const char *const *more)
{
    g_autoptr(GStrvBuilder) prefixes = g_strv_builder_new();
    g_strv_builder_addv(prefixes, (const char **)carriers);
    if (more)
        g_strv_builder_addv(prefixes, (const char **)more);
    return g_strv_builder_end(prefixes);
}

bool site_check_prefixes(const char *option, char *const *prefixes, GError **error)
{
    for (; prefixes && *prefixes; prefixes++)
        if (!**prefixes || strpbrk(*prefixes, "*/, "))
            return fail(error, "%s takes the start of a class name, as in com.acme.util., not '%s'",
                        option, *prefixes);
    return true;
}

static bool starts_with_any(const char *name, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (g_str_has_prefix(name, *prefixes))
            return true;
    return false;
}

typedef bool class_test(const struct stack *stack, const char *name, const char *const *prefixes);

static int first_frame(const struct stack *stack, class_test *passes, const char *const *prefixes)
{
    const struct frame *frame;
    for (int depth = 0; (frame = stack_frame(stack, depth)); depth++) {
        /* A frame with no name may be the one, unless it is the native method that starts them. */
        bool named = frame->class_name[0] != CLASS_UNKNOWN[0];
        if (!named && depth > 0)
            break;
        if (named && passes(stack, frame->class_name, prefixes))
            return depth;
    }
    return NO_FRAME;
}

static bool is_outside(G_GNUC_UNUSED const struct stack *stack, const char *name,
                       const char *const *prefixes)
{
    return !starts_with_any(name, prefixes);
}

static bool is_inside(G_GNUC_UNUSED const struct stack *stack, const char *name,
                      const char *const *prefixes)
{
    return starts_with_any(name, prefixes);
}

/* Whether it is the program's main method, or one that a test runner called by reflection. */
static bool starts_work(const struct stack *stack, int depth)
{
    const struct frame *outer = stack_frame(stack, depth + 1);
    if (!outer)
        return !stack->cut && g_str_equal(stack_frame(stack, depth)->method, "main");
    if (!starts_with_any(outer->class_name, reflection))
        return false;
    while (outer && starts_with_any(outer->class_name, reflection))
        outer = stack_frame(stack, ++depth + 1);
    return outer && starts_with_any(outer->class_name, runners);
}

static bool is_own(const struct stack *stack, const char *name, const char *const *others)
{
    if (strstr(name, "examples."))
        return true;
    if (!starts_with_any(name, shared_packages))
        return !starts_with_any(name, others);
    g_autofree char *top = g_strndup(name, strcspn(name, "$"));
    if (g_str_has_suffix(top, "Test") || g_str_has_suffix(top, "Tests"))
        return true;
    const struct frame *frame;
    for (int depth = 0; (frame = stack_frame(stack, depth)); depth++)
        if (strcspn(frame->class_name, "$") == strlen(top) &&
            g_str_has_prefix(frame->class_name, top) && starts_work(stack, depth))
            return true;
    return false;
}

void site_choose_caller(struct stack *stack, const char *const *packages)
{
    stack->caller = packages ? first_frame(stack, is_inside, packages) : NO_FRAME;
    if (stack->caller == NO_FRAME)
        stack->caller = first_frame(stack, is_own, libraries);
}

void site_choose_site(struct stack *stack, const char *const *skipped_prefixes)
{
    stack->site = first_frame(stack, is_outside, skipped_prefixes);
    /* The user's own class carries nothing, even in a package whose others do. */
    const struct frame *caller = stack_caller(stack);
    if (caller && starts_with_any(caller->class_name, carriers) &&
        (stack->site == NO_FRAME || stack->site > stack->caller))
        stack->site = stack->caller;
}

void site_choose(struct stack *stack, const char *const *skipped_prefixes,
                 const char *const *packages)
{
    site_choose_caller(stack, packages);
    site_choose_site(stack, skipped_prefixes);
}
