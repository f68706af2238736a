#include "user/libnd4j/memory_points.h"

#include "base/text.h"
#include "user/calls/code.h"
#include "user/libnd4j/points.h"

enum { LONGEST_FUNCTION = 1 << 16 };

/* One of each pair of symbols is enough: a TadPack took other types in beta7. */
static const struct {
    const char *name, *symbols[2];
    enum memory_point point;
} functions[] = {
    {"sd::DataBuffer::allocatePrimary()",
     {"_ZN2sd10DataBuffer15allocatePrimaryEv"},
     POINT_ALLOCATE},
    {"sd::DataBuffer::expand()", {"_ZN2sd10DataBuffer6expandEm"}, POINT_EXPAND},
    {"sd::DataBuffer::deletePrimary()", {"_ZN2sd10DataBuffer13deletePrimaryEv"}, POINT_DELETE},
    {"sd::DataBuffer::setPrimaryBuffer()",
     {"_ZN2sd10DataBuffer16setPrimaryBufferEPvm"},
     POINT_BORROW},
    {"mallocHost", {"mallocHost"}, POINT_MALLOC_HOST},
    {"freeHost", {"freeHost"}, POINT_FREE_HOST},
    {"sd::TadPack::TadPack()",
     {"_ZN2sd7TadPackC1ERKNS_19ConstantShapeBufferERKNS_21ConstantOffsetsBufferEx",
      "_ZN2sd7TadPackC1ERNS_18ConstantDataBufferES2_x"},
     POINT_TAD_PACK},
};

static char *const allocating_stubs[] = {"allocateDataBuffer",
                                         "dbAllocateDataBuffer",
                                         "dbAllocatePrimaryBuffer",
                                         "dbCreateExternalDataBuffer",
                                         "dbSetPrimaryBuffer",
                                         "dbExpand*",
                                         "mallocHost",
                                         "tadOnlyShapeInfo",
                                         NULL};
static char *const freeing_stubs[] = {"dbClose", "freeHost", NULL};

static uint8_t *read_function(const struct library *library, const struct symbol *function)
{
    g_autofree uint8_t *code = function->size <= LONGEST_FUNCTION ? g_malloc(function->size) : NULL;
    return code && library_read_code(library, function, code, function->size)
               ? g_steal_pointer(&code)
               : NULL;
}

/*
 * deletePrimary() is called for every DataBuffer, and few own their memory. Where it starts with
 * the tests for that, the probe goes behind them, on a `push` that the kernel emulates.
 */
static size_t past_ownership_tests(const uint8_t *code, size_t size)
{
    static const uint8_t owns[] = {0x80, 0x7f, 0x28, 0x00, 0x74}, /* cmpb $0, 40(%rdi); je */
        has_memory[] = {0x48, 0x83, 0x3f, 0x00, 0x74};            /* cmpq $0, (%rdi); je */
    enum { TEST_BYTES = sizeof owns + 1, BOTH = 2 * TEST_BYTES, PUSH = 0x50 };
    return size > BOTH && memcmp(code, owns, sizeof owns) == 0 &&
                   memcmp(code + TEST_BYTES, has_memory, sizeof has_memory) == 0 &&
                   (code[BOTH] & ~7) == PUSH
               ? BOTH
               : 0;
}

static bool add_function(const struct library *library, const struct symbol *function,
                         enum memory_point point, uint32_t number, GArray *points)
{
    g_autofree uint8_t *code = function ? read_function(library, function) : NULL;
    g_autoptr(GArray) returns = g_array_new(FALSE, FALSE, sizeof(size_t));
    if (!code || !code_find_probe_points(code, function->size, &(size_t){0}, returns))
        return false;
    size_t entry = point == POINT_DELETE ? past_ownership_tests(code, function->size) : 0;
    points_add(points, function->offset + entry, entry_cookie(point, number), NULL);
    for (guint i = 0; i < returns->len && (point == POINT_ALLOCATE || point == POINT_EXPAND); i++)
        points_add(points, function->offset + g_array_index(returns, size_t, i),
                   entry_cookie(POINT_ALLOCATED, number), NULL);
    return true;
}

bool memory_points_in_libnd4j(const struct instrumenting *work, const struct library *library,
                              GError **error)
{
    g_autoptr(GArray) points = points_new();
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        const char *const *symbols = functions[i].symbols;
        const struct symbol *function = library_symbol(library, symbols[0])
                                            ?: symbols[1] ? library_symbol(library, symbols[1])
                                                          : NULL;
        if (!add_function(library, function, functions[i].point,
                          native_names_add(work->names, functions[i].name, library->name), points))
            return fail(error, "%s in its %s cannot be probed; record it without --memory",
                        functions[i].name, library->name);
    }
    return placer_add(work->placer, PROBE_MEMORY, library, points, error);
}

/* Whether a function calls an entry of the PLT, which is `jmp *slot(%rip)` after any prefixes. */
static bool goes_through(const struct library *jni, const struct symbol *caller, int64_t target,
                         const struct jump_slot *slot)
{
    enum { JUMP_BYTES = 6, MOST_PREFIX_BYTES = 5 };
    uint8_t code[MOST_PREFIX_BYTES + JUMP_BYTES];
    if (!library_read_code(jni, &(struct symbol){.offset = caller->offset + target}, code,
                           sizeof code))
        return false;
    const uint8_t *jump = memmem(code, MOST_PREFIX_BYTES + 2, "\xff\x25", 2);
    int32_t distance = 0;
    if (jump)
        memcpy(&distance, jump + 2, sizeof distance);
    return jump &&
           caller->address + target + (jump - code) + JUMP_BYTES + distance == slot->address;
}

/* mallocHost() only jumps to operator new, and so has no `ret` of its own. */
static bool add_return_from_malloc(const struct instrumenting *work, const struct library *jni,
                                   const struct symbol *stub, GArray *points)
{
    g_autoptr(GHashTable) slots = library_jump_slots(jni);
    const struct jump_slot *slot = g_hash_table_lookup(slots, "mallocHost");
    g_autofree uint8_t *code = slot ? read_function(jni, stub) : NULL;
    g_autoptr(GArray) calls = code ? code_find_calls(code, stub->size) : NULL;
    guint before = points->len;
    for (guint i = 0; calls && i < calls->len; i++) {
        const struct direct_call *call = &g_array_index(calls, struct direct_call, i);
        if (goes_through(jni, stub, call->target, slot))
            points_add(points, stub->offset + call->next,
                       entry_cookie(POINT_MALLOCED,
                                    native_names_add(work->names, "mallocHost", jni->name)),
                       "mallocHost");
    }
    return points->len > before;
}

static void add_stub(const struct instrumenting *work, const struct library *jni,
                     const struct symbol *stub, enum memory_point point, const char *method,
                     GArray *points)
{
    points_add(points, points_cheap_offset(jni, stub),
               entry_cookie(point, native_names_add(work->names, stub->name, jni->name)), method);
}

bool memory_points_in_jni(const struct instrumenting *work, const struct library *jni, bool is_nd4j,
                          GError **error)
{
    g_autoptr(GArray) points = points_new();
    const struct symbol *deallocate = library_symbol(jni, JAVACPP_DEALLOCATE);
    if (deallocate)
        add_stub(work, jni, deallocate, POINT_DEALLOCATE, NULL, points);
    for (guint i = 0; is_nd4j && i < jni->symbols->len; i++) {
        const struct symbol *stub = &g_array_index(jni->symbols, struct symbol, i);
        g_autofree char *method = points_java_method(stub->name);
        if (g_strcmp0(method, "mallocHost") == 0 &&
            !add_return_from_malloc(work, jni, stub, points))
            return fail(
                error,
                "the call of mallocHost in its %s cannot be found; record it without --memory",
                jni->name);
    }
    return placer_add(work->placer, PROBE_MEMORY, jni, points, error);
}

bool memory_points_in_stubs(const struct instrumenting *work, const struct library *jni,
                            GError **error)
{
    g_autoptr(GArray) points = points_new();
    for (guint i = 0; i < jni->symbols->len; i++) {
        const struct symbol *stub = &g_array_index(jni->symbols, struct symbol, i);
        g_autofree char *method = points_java_method(stub->name);
        if (method && text_matches_any(allocating_stubs, method))
            add_stub(work, jni, stub, POINT_ALLOCATING_STUB, method, points);
        else if (method && text_matches_any(freeing_stubs, method))
            add_stub(work, jni, stub, POINT_FREEING_STUB, method, points);
    }
    return placer_add(work->placer, PROBE_MEMORY, jni, points, error);
}
