#include "user/runners/frameworks.h"

#include <inttypes.h>

enum { MAX_SEGMENTS = 64 };

static char *join(const char *class_name, const char *method)
{
    return class_name && method ? g_strconcat(class_name, ".", method, NULL) : NULL;
}

/* From an EachTestNotifier. A description reads "trains[0](app.NetTest)". */
static void read_junit_4(struct heap *heap, uint64_t notifier, struct found_test *found)
{
    g_autofree char *text =
        heap_string(heap, heap_follow(heap, notifier, "description.fDisplayName"));
    char *class_name = text && g_str_has_suffix(text, ")") ? strrchr(text, '(') : NULL;
    if (!class_name)
        return;
    g_string_assign(found->key, text);
    text[strlen(text) - 1] = 0;
    text[strcspn(text, "[(")] = 0;
    found->name = join(class_name + 1, text);
}

/* From a NodeTestTask. The last segment of a repeated test's id is "#1", "#2" and so on. */
static void read_junit_5(struct heap *heap, uint64_t task, struct found_test *found)
{
    static const char *const containers[] = {"test-template", "test-factory", "dynamic-container",
                                             NULL};
    uint64_t descriptor = heap_follow(heap, task, "testDescriptor");
    uint64_t segments = heap_follow(heap, descriptor, "uniqueId.segments"), last = 0;
    segments = heap_follow(heap, segments, "list") ?: segments;
    g_autofree char *value = NULL;
    for (int64_t i = 0, count = heap_length(heap, segments); i < MIN(count, MAX_SEGMENTS); i++) {
        last = heap_element(heap, segments, i);
        g_free(value);
        value = heap_string(heap, heap_follow(heap, last, "value"));
        g_string_append_printf(found->key, "/%s", value ?: "");
    }
    g_autofree char *type = heap_string(heap, heap_follow(heap, last, "type"));
    if (!type || !value || g_strv_contains(containers, type))
        return;
    guint64 number;
    if (value[0] == '#' && g_ascii_string_to_unsigned(value + 1, 10, 1, G_MAXINT32, &number, NULL))
        found->index = (int64_t)number - 1;

    /* A dynamic test may have any source, and goes by its factory's. */
    uint64_t source = 0;
    for (; descriptor; descriptor = heap_follow(heap, descriptor, "parent"))
        if (heap_follow(heap, descriptor, "source.methodName"))
            source = heap_follow(heap, descriptor, "source");
    g_autofree char *class_name = heap_string(heap, heap_follow(heap, source, "className"));
    g_autofree char *method = heap_string(heap, heap_follow(heap, source, "methodName"));
    found->name = join(class_name, method);
}

/* From a TestMethodArguments. `counted` is 1 once the method's count has gone on. */
static void read_testng(struct heap *heap, uint64_t arguments, int counted,
                        struct found_test *found)
{
    uint64_t method = heap_follow(heap, arguments, "tm");
    method = heap_follow(heap, method, "testNGMethod") ?: method;
    g_autofree char *class_name =
        heap_string(heap, heap_follow(heap, method, "m_testClass.m_testClass.name"));
    g_autofree char *name = heap_string(heap, heap_follow(heap, method, "m_methodName"));
    found->name = join(class_name, name);
    /* A data provider's rows may run in parallel, and then the count moves during each. */
    if (heap_length(heap, heap_follow(heap, arguments, "parameterValues")))
        found->index = heap_number(heap, arguments, "parametersIndex", NO_INDEX);
    else
        found->index =
            heap_number(heap, heap_follow(heap, method, "m_currentInvocationCount"), "value", 0) -
            counted;
    g_string_printf(found->key, "%s/%" PRId64, found->name ?: "", found->index);
}

static void read_testng_running(struct heap *heap, uint64_t arguments, struct found_test *found)
{
    read_testng(heap, arguments, 0, found);
}

static void read_testng_ending(struct heap *heap, uint64_t arguments, struct found_test *found)
{
    read_testng(heap, arguments, 1, found);
}

#define JUNIT_4 "org.junit.runners.ParentRunner"
#define JUNIT_5 "org.junit.platform.engine.support.hierarchical.NodeTestTask"
#define TESTNG "org.testng.internal.invokers.TestInvoker"

/*
 * The innermost frame that has a row decides. Each local is made anew for each run, and is used
 * again after the callees, so compiled code keeps it. Each method also makes another call after
 * them, which changes its mark.
 */
static const struct row {
    const char *class_name, *method;
    const char *callees[5]; /* the methods that it must be calling; none for any */
    const char *local;
    void (*read)(struct heap *heap, uint64_t object, struct found_test *found);
} rows[] = {
    // clang-format off
    {JUNIT_4, "runLeaf", {"evaluate"}, "eachNotifier", read_junit_4},
    {JUNIT_4, .method = "run"},
    {JUNIT_5, "execute", {"prepare", "executeRecursively", "cleanUp"}, "this", read_junit_5},
    {JUNIT_5, .method = "execute"},
    {TESTNG, "invokeMethod", {"runConfigMethods", "invokeMethod", "invokeHookable", "invokeWithTimeout"},
     "arguments", read_testng_running},
    {TESTNG, "invokeMethod", {"runAfterConfigurations"}, "arguments", read_testng_ending},
    {"org.testng.internal.invokers.TestMethodWorker", .method = "run"},
    {"org.testng.SuiteRunner", .method = "run"},
    // clang-format on
};

static const struct row *row_of(const struct frame *frame, const struct frame *callee)
{
    for (const struct row *row = rows; row < rows + G_N_ELEMENTS(rows); row++)
        if (strcmp(row->method, frame->method) == 0 &&
            strcmp(row->class_name, frame->class_name) == 0 &&
            (!row->callees[0] || (callee && g_strv_contains(row->callees, callee->method))))
            return row;
    return NULL;
}

static bool is_frameworks(const struct frame *frame)
{
    return g_str_has_prefix(frame->class_name, "org.junit.") ||
           g_str_has_prefix(frame->class_name, "org.testng.") ||
           g_str_has_prefix(frame->class_name, "org.apache.maven.surefire.");
}

static bool is_in(const struct frame *frame, const char *class_name, const char *method)
{
    return strcmp(frame->method, method) == 0 && strcmp(frame->class_name, class_name) == 0;
}

static bool runs_fork(const struct frame *frame)
{
    return is_in(frame, "java.util.concurrent.ForkJoinTask", "doExec");
}

/* Whether the thread is a pool's, and its task a framework's. A build tool's own pool is neither.
 */
static bool is_pooled(const struct java_frame *frames, guint count)
{
    bool has_pool = false;
    while (count-- && g_str_has_prefix(frames[count].frame.class_name, "java.")) {
        const struct frame *frame = &frames[count].frame;
        has_pool |= runs_fork(frame) ||
                    is_in(frame, "java.util.concurrent.ThreadPoolExecutor", "runWorker");
        if (has_pool && count && is_frameworks(&frames[count - 1].frame))
            return true;
    }
    return false;
}

struct runner frameworks_find(const GArray *frames)
{
    const struct java_frame *all = (const struct java_frame *)frames->data, *innermost = NULL;
    bool is_fork = false;
    for (guint depth = 0; depth < frames->len; depth++) {
        const struct java_frame *frame = &all[depth];
        is_fork |= runs_fork(&frame->frame);
        if (!innermost && is_frameworks(&frame->frame))
            innermost = frame;
        const struct row *row = row_of(&frame->frame, depth ? &frame[-1].frame : NULL);
        if (!row)
            continue;
        struct runner runner = {true, is_pooled(all, frames->len), .innermost = innermost};
        /* A thread that joins a fork of its own test's may help with another test's meanwhile. */
        if (row->local && !(is_fork && runner.is_pooled)) {
            runner.frame = frame;
            runner.local = row->local;
            runner.row = row - rows;
        }
        return runner;
    }
    return (struct runner){.innermost = innermost};
}

struct found_test frameworks_read(struct heap *heap, uint8_t row, uint64_t object)
{
    struct found_test found = {NULL, g_string_new(NULL), NO_INDEX};
    if (row < G_N_ELEMENTS(rows) && rows[row].read)
        rows[row].read(heap, object, &found);
    return found;
}

void found_test_clear(struct found_test *found)
{
    g_free(found->name);
    g_string_free(found->key, TRUE);
}
