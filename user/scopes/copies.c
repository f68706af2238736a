#include "user/scopes/copies.h"

#include "user/scopes/java_classes.h"

#define ARRAY_CLASS "org.nd4j.linalg.api.ndarray.BaseNDArray"

static const char *const copying_methods[] = {"detach", "leverage", "leverageTo", "migrate", NULL};

/* From an INDArray to libnd4j. Each of these classes has a frame on a stack that makes a buffer. */
static const struct {
    const char *class_name, *field;
} path[ORIGINAL_STEPS] = {
    {ARRAY_CLASS, "data"},
    {"org.nd4j.linalg.cpu.nativecpu.buffer.BaseCpuDataBuffer", "ptrDataBuffer"},
    {"org.nd4j.nativeblas.OpaqueDataBuffer", "address"},
};

struct copies {
    pid_t pid;
    struct heap_layout layout;
    uint32_t offsets[ORIGINAL_STEPS]; /* 0 until known */
};

struct copies *copies_new(pid_t pid, const struct heap_layout *layout)
{
    struct copies copies = {.pid = pid, .layout = *layout};
    return g_memdup2(&copies, sizeof copies);
}

void copies_free(struct copies *copies)
{
    g_free(copies);
}

/* In the class of a frame's method; or 0. */
static uint32_t offset_of(const struct copies *copies, const struct java_frame *frame,
                          const char *name)
{
    const struct hotspot *vm = &copies->layout.vm;
    struct memory memory = {.pid = copies->pid};
    uint64_t code = memory_pointer(&memory, frame->method + vm->method_const);
    uint64_t pool = memory_pointer(&memory, code + vm->const_pool);
    struct java_classes *classes = java_classes_new(&copies->layout, &memory);
    const struct java_class *class =
        java_classes_at(classes, memory_pointer(&memory, pool + vm->pool_holder));
    const struct java_field *field = class ? g_hash_table_lookup(class->fields, name) : NULL;
    uint32_t offset = field ? field->offset : 0;
    java_classes_free(classes);
    return offset;
}

/* `frames` goes from the innermost to the one that copies. */
static bool find_offsets(struct copies *copies, const struct java_frame *frames, guint count)
{
    for (int step = 0; step < ORIGINAL_STEPS; step++) {
        for (guint i = 0; i < count && !copies->offsets[step]; i++)
            if (g_str_equal(frames[i].frame.class_name, path[step].class_name))
                copies->offsets[step] = offset_of(copies, &frames[i], path[step].field);
        if (!copies->offsets[step])
            return false;
    }
    return true;
}

struct original_plan copies_plan(struct copies *copies, const struct stack_request *request,
                                 const GArray *frames)
{
    const struct java_frame *all = (const struct java_frame *)frames->data;
    struct original_plan plan = {0};
    for (guint depth = 1; depth < frames->len && plan.array.kind == PLACE_NONE; depth++) {
        const struct java_frame *frame = &all[depth];
        if (g_str_equal(frame[-1].frame.method, "createBuffer") &&
            g_strv_contains(copying_methods, frame->frame.method) &&
            g_str_equal(frame->frame.class_name, ARRAY_CLASS) &&
            find_offsets(copies, all, depth + 1))
            plan.array = local_place(&copies->layout, copies->pid, request, frame,
                                     local_slot(&copies->layout, copies->pid, frame, "this"), true);
    }
    memcpy(plan.offsets, copies->offsets, sizeof plan.offsets);
    return plan;
}
