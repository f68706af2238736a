#include "user/memory/constants.h"

static const char *const wrapping_methods[] = {"createShapeInfo", "tadShapeInfoAndOffsets", NULL};

bool constants_are_wrapped(const struct stack *stack)
{
    const struct frame *frame;
    for (int depth = 1; (frame = stack_frame(stack, depth)); depth++)
        if (g_str_equal(frame->class_name, "org.nd4j.linalg.cpu.nativecpu.ops.NativeOpExecutioner"))
            return g_strv_contains(wrapping_methods, frame->method) &&
                   g_str_has_suffix(stack_frame(stack, depth - 1)->class_name, ".LongBuffer");
    return false;
}
