#include "indexer/site.h"

#include <string.h>

#define JDK_PREFIXES "java.", "javax.", "jdk.", "sun.", "com.sun."
#define LANGUAGE_PREFIXES                                                                          \
    "kotlin.", "scala.", "groovy.", "org.codehaus.groovy.", "org.apache.groovy."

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
    NULL,
};

static const char *const libraries[] = {
    "org.nd4j.",
    "org.deeplearning4j.",
    "org.bytedeco.",
    "org.apache.spark.",
    JDK_PREFIXES,
    LANGUAGE_PREFIXES,
    NULL,
};

GStrv site_prefixes(const char *const *more)
{
    g_autoptr(GStrvBuilder) prefixes = g_strv_builder_new();
    g_strv_builder_addv(prefixes, (const char **)carriers);
    if (more)
        g_strv_builder_addv(prefixes, (const char **)more);
    return g_strv_builder_end(prefixes);
}

bool site_check_prefixes(char *const *prefixes, GError **error)
{
    for (; prefixes && *prefixes; prefixes++)
        if (!**prefixes || strpbrk(*prefixes, "*/, "))
            return fail(error,
                        "--skip takes the start of a class name, as in com.acme.util., not '%s'",
                        *prefixes);
    return true;
}

static bool starts_with_any(const char *name, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (g_str_has_prefix(name, *prefixes))
            return true;
    return false;
}

static int first_outside(const struct stack *stack, const char *const *prefixes)
{
    const struct frame *frame;
    for (int depth = 0; (frame = stack_frame(stack, depth)); depth++) {
        /* A frame with no name may be the one, unless it is the native method that starts them. */
        bool named = frame->class_name[0] != CLASS_UNKNOWN[0];
        if (!named && depth > 0)
            break;
        if (named && !starts_with_any(frame->class_name, prefixes))
            return depth;
    }
    return NO_FRAME;
}

void site_choose(struct stack *stack, const char *const *skipped_prefixes)
{
    stack->site = first_outside(stack, skipped_prefixes);
    stack->caller = first_outside(stack, libraries);
}
