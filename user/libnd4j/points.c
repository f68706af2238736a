#include "user/libnd4j/points.h"

#include <string.h>

GArray *points_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(struct probe_point));
}

void points_add(GArray *points, uint64_t offset, uint64_t cookie, const char *method)
{
    g_array_append_vals(points, &(struct probe_point){offset, cookie, g_intern_string(method)}, 1);
}

/*
 * The kernel emulates a probed `push` or jump, but single-steps most else, which costs four times
 * as much. So step over a leading `test reg, reg`, and a `mov %rdx, %rdi` before it. The stack is
 * then still as it was on entry, and no probe on a stub needs its first argument.
 */
uint64_t points_cheap_offset(const struct library *library, const struct symbol *function)
{
    enum { REX_W = 0x48, REX_B = 0x41, TEST = 0x85, REGISTERS = 0xc0, TEST_BYTES = 3 };
    enum { PUSH = 0x50, JUMP_IF = 0x70 };
    static const uint8_t move[] = {REX_W, 0x89, 0xd7};
    uint8_t code[sizeof move + TEST_BYTES + 2];
    if (!library_read_code(library, function, code, sizeof code))
        return function->offset;
    const uint8_t *test = code + (memcmp(code, move, sizeof move) == 0 ? sizeof move : 0);
    const uint8_t *next = test + TEST_BYTES;
    bool is_emulated = (next[*next == REX_B] & ~7) == PUSH || (*next & ~15) == JUMP_IF;
    return test[0] == REX_W && test[1] == TEST && test[2] >= REGISTERS && is_emulated
               ? function->offset + (next - code)
               : function->offset;
}

/* JNI spells a method Java_package_Class_method, with "_1" for '_', and "__" before any types. */
char *points_java_method(const char *symbol)
{
    if (!g_str_has_prefix(symbol, "Java_"))
        return NULL;
    const char *end = strstr(symbol, "__") ?: symbol + strlen(symbol), *start = end;
    while (start > symbol && (start[-1] != '_' || start[0] == '1'))
        start--;
    GString *method = g_string_new_len(start, end - start);
    g_string_replace(method, "_1", "_", 0);
    return g_string_free(method, FALSE);
}
