#include "user/libnd4j/instrument.h"

#include <string.h>

static GArray *points_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(struct probe_point));
}

static void add_point(GArray *points, uint64_t offset, uint64_t cookie)
{
    g_array_append_vals(points, &(struct probe_point){offset, cookie}, 1);
}

static bool attach(const struct instrumenting *job, enum probe probe, const struct library *library,
                   const GArray *points, GError **error)
{
    return probes_attach(job->probes, probe, job->proc->pid, library->file, points, job->links,
                         error);
}

static bool attach_to_symbol(const struct instrumenting *job, enum probe probe,
                             const struct library *library, const struct symbol *symbol,
                             GError **error)
{
    if (!symbol)
        return fail(error, "its %s lacks a function by which failed ops are told", library->name);
    g_autoptr(GArray) points = points_new();
    add_point(points, symbol->offset, 0);
    return attach(job, probe, library, points, error);
}

/*
 * The kernel emulates a probed `push`, but single-steps most else, which costs four times as much.
 * So step over a leading `test reg, reg`: the stack is still as it was on entry.
 */
static uint64_t cheap_offset(const struct library *library, const struct symbol *function)
{
    enum { REX_W = 0x48, REX_B = 0x41, TEST = 0x85, REGISTERS = 0xc0, PUSH = 0x50, TEST_BYTES = 3 };
    uint8_t code[TEST_BYTES + 2];
    if (!library_read_code(library, function, code, sizeof code) || code[0] != REX_W ||
        code[1] != TEST || code[2] < REGISTERS)
        return function->offset;
    uint8_t next = code[TEST_BYTES] == REX_B ? code[TEST_BYTES + 1] : code[TEST_BYTES];
    return function->offset + ((next & ~7) == PUSH ? TEST_BYTES : 0);
}

/* JNI spells a method Java_package_Class_method, and adds "__" and the types to overloads. */
static char *java_method_of(const char *symbol)
{
    if (!g_str_has_prefix(symbol, "Java_"))
        return NULL;
    const char *end = strstr(symbol, "__") ?: symbol + strlen(symbol), *start = end;
    while (start[-1] != '_')
        start--;
    return g_strndup(start, end - start);
}

static GArray *find_stubs(const struct instrumenting *job, const struct library *jni,
                          GHashTable *entry_names)
{
    GArray *points = points_new();
    for (guint i = 0; i < jni->symbols->len; i++) {
        const struct symbol *symbol = &g_array_index(jni->symbols, struct symbol, i);
        g_autofree char *method = java_method_of(symbol->name);
        if (method && g_hash_table_contains(entry_names, method))
            add_point(points, cheap_offset(jni, symbol),
                      native_names_add_stub(job->names, symbol->name, jni->name));
    }
    return points;
}

static bool attach_failure_probes(const struct instrumenting *job, const struct library *libnd4j,
                                  const struct release *release, GError **error)
{
    g_autoptr(Library) runtime = library_find(job->proc, job->mappings, "libstdc++.so*", error);
    return runtime &&
           attach_to_symbol(job, PROBE_CATCH, runtime, library_symbol(runtime, "__cxa_begin_catch"),
                            error) &&
           attach_to_symbol(
               job, PROBE_ERROR_CODE, libnd4j,
               release_symbol(release, libnd4j, "_ZN@14ErrorReference12setErrorCodeEi"), error) &&
           attach_to_symbol(
               job, PROBE_ERROR_MESSAGE, libnd4j,
               release_symbol(release, libnd4j, "_ZN@14ErrorReference15setErrorMessageEPKc"),
               error);
}

bool instrument_libnd4j(const struct instrumenting *job, const struct library *libnd4j,
                        const struct release *release, GError **error)
{
    g_autoptr(GArray) entries = points_new();
    g_autoptr(GHashTable) entry_names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint row = 0; row < job->entries->len; row++) {
        const struct entry *entry = &g_array_index(job->entries, struct entry, row);
        if (entry->convention != release->convention)
            continue;
        const struct symbol *symbol = library_symbol(libnd4j, entry->name);
        if (!symbol)
            return fail(error, "its %s does not export %s", libnd4j->name, entry->name);
        add_point(entries, symbol->offset, row);
        g_hash_table_add(entry_names, (gpointer)entry->name);
        native_names_set_entry(job->names, row, entry->name, libnd4j->name);
    }

    g_autoptr(Library) jni = library_find(job->proc, job->mappings, LIBND4J_JNI_GLOB, error);
    if (!jni)
        return false;
    g_autoptr(GArray) stubs = find_stubs(job, jni, entry_names);
    if (stubs->len == 0)
        return fail(error, "its %s has no JNI stubs for the entry points", jni->name);
    /* In this order, a thread that passes one probe will pass those that follow it in an op. */
    return attach_failure_probes(job, libnd4j, release, error) &&
           attach(job, PROBE_STUB_RETURN, jni, stubs, error) &&
           attach(job, PROBE_STUB_ENTRY, jni, stubs, error) &&
           attach(job, PROBE_OP_ENTRY, libnd4j, entries, error);
}
