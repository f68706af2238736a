#include "store/model/stack.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

struct stack *stack_new(void)
{
    struct stack *stack = g_new0(struct stack, 1);
    stack->frames = g_array_sized_new(FALSE, FALSE, sizeof(struct frame), 1);
    stack->native = g_array_sized_new(FALSE, FALSE, sizeof(struct native_frame), 1);
    stack->site = stack->caller = NO_FRAME;
    return stack;
}

void stack_free(struct stack *stack)
{
    g_array_unref(stack->frames);
    g_array_unref(stack->native);
    g_free(stack);
}

static size_t array_bytes(GArray *array)
{
    return (size_t)array->len * g_array_get_element_size(array);
}

static gboolean array_equal(GArray *a, GArray *b)
{
    return a->len == b->len && memcmp(a->data, b->data, array_bytes(a)) == 0;
}

guint stack_hash(gconstpointer stack)
{
    GArray *frames = ((const struct stack *)stack)->frames;
    return (guint)XXH3_64bits(frames->data, array_bytes(frames));
}

gboolean stack_equal(gconstpointer a, gconstpointer b)
{
    const struct stack *first = a, *second = b;
    return first->cut == second->cut && array_equal(first->frames, second->frames) &&
           array_equal(first->native, second->native);
}

guint frame_hash(gconstpointer frame)
{
    return (guint)XXH3_64bits(frame, sizeof(struct frame));
}

gboolean frame_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(struct frame)) == 0;
}

const struct frame *stack_frame(const struct stack *stack, int depth)
{
    if (!stack || depth < 0 || (guint)depth >= stack->frames->len)
        return NULL;
    return &g_array_index(stack->frames, struct frame, depth);
}

const struct frame *stack_site(const struct stack *stack)
{
    return stack ? stack_frame(stack, stack->site) : NULL;
}

const struct frame *stack_caller(const struct stack *stack)
{
    return stack ? stack_frame(stack, stack->caller) : NULL;
}

const struct frame *stack_headline(const struct stack *stack)
{
    return stack_caller(stack) ?: stack_site(stack);
}

bool stack_is_in_library(const struct stack *stack)
{
    return stack_site(stack) && stack->site != stack->caller;
}

/* How many of the outermost frames are the same. */
static int shared_depth(const struct stack *a, const struct stack *b)
{
    int shared = 0;
    for (const struct frame *x, *y; (x = stack_frame(a, (int)a->frames->len - 1 - shared)) &&
                                    (y = stack_frame(b, (int)b->frames->len - 1 - shared)) &&
                                    frame_equal(x, y);)
        shared++;
    return shared;
}

bool stack_same_call(const struct stack *a, const struct stack *b)
{
    return a->caller == NO_FRAME ? b->caller == NO_FRAME
                                 : (int)a->frames->len - shared_depth(a, b) <= a->caller;
}

bool stack_library_goes_on(const struct stack *first, const struct stack *next)
{
    int shared = shared_depth(first, next);
    const struct frame *x = stack_frame(first, (int)first->frames->len - 1 - shared);
    const struct frame *y = stack_frame(next, (int)next->frames->len - 1 - shared);
    return x && y && stack_same_call(first, next) && x->class_name == y->class_name &&
           x->method == y->method && x->line < y->line;
}

char *frame_path(const struct frame *frame)
{
    const char *dot = strrchr(frame->class_name, '.');
    g_autofree char *package = g_strndup(frame->class_name, dot ? dot + 1 - frame->class_name : 0);
    return g_strconcat(g_strdelimit(package, ".", '/'), frame->file, NULL);
}

char *frame_location(const struct frame *frame)
{
    if (!frame)
        return g_strdup("unknown");
    return frame->file && frame->line >= 0
               ? g_strdup_printf("%s:%" PRId64, frame->file, frame->line)
               : g_strdup_printf("%s.%s", frame->class_name, frame->method);
}

char *frame_text(const struct frame *frame)
{
    if (frame->file && frame->line >= 0)
        return g_strdup_printf("%s.%s(%s:%" PRId64 ")", frame->class_name, frame->method,
                               frame->file, frame->line);
    const char *location = frame->line == LINE_NATIVE ? "Native Method"
                           : frame->file              ? frame->file
                                                      : "Unknown Source";
    return g_strdup_printf("%s.%s(%s)", frame->class_name, frame->method, location);
}
