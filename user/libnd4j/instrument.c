#include "user/libnd4j/instrument.h"

#include "base/text.h"
#include "user/libnd4j/memory_points.h"
#include "user/libnd4j/points.h"
#include "user/libnd4j/release.h"

#include <string.h>

static uint64_t cookie_of(enum probe probe)
{
    return probe == PROBE_ABORT ? ABORT_COOKIE : probe == PROBE_REFERENCES ? FREES_FOUND : 0;
}

static bool attach_to_symbol(const struct instrumenting *work, enum probe probe,
                             const struct library *library, const char *name, GError **error)
{
    const struct symbol *symbol = library_symbol(library, name);
    if (!symbol)
        return fail(error, "its %s does not export %s", library->name, name);
    g_autoptr(GArray) points = points_new();
    points_add(points, symbol->offset, cookie_of(probe), NULL);
    return placer_add(work->placer, probe, library, points, error);
}

/* ND4J uses no such overload, and each frees its copies before the results can be read. */
static bool takes_java_arrays(const char *symbol)
{
    const char *types = strstr(symbol, "__");
    return types && (strstr(types, "_3") || strstr(types, "Ljava_nio_"));
}

static const struct entry *entry_at(const struct instrumenting *work, guint row)
{
    return &g_array_index(work->entries, struct entry, row);
}

static bool attach_stubs(const struct instrumenting *work, const struct library *jni,
                         enum convention convention, GError **error)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint row = 0; row < work->entries->len; row++)
        if (entry_at(work, row)->convention == convention)
            g_hash_table_add(names, (gpointer)entry_at(work, row)->name);

    g_autoptr(GArray) stubs = points_new();
    for (guint i = 0; i < jni->symbols->len; i++) {
        const struct symbol *symbol = &g_array_index(jni->symbols, struct symbol, i);
        g_autofree char *method = points_java_method(symbol->name);
        if (method && g_hash_table_contains(names, method) && !takes_java_arrays(symbol->name))
            points_add(stubs, points_cheap_offset(jni, symbol),
                       native_names_add(work->names, symbol->name, jni->name), method);
    }
    if (stubs->len == 0)
        return fail(error, "its %s has no JNI stubs for the entry points", jni->name);
    first_calls_add(work->first_calls, jni, stubs);
    /* In this order, a thread that is seen to enter a stub is seen to leave it. */
    return placer_add(work->placer, PROBE_STUB_RETURN, jni, stubs, error) &&
           placer_add(work->placer, PROBE_STUB_ENTRY, jni, stubs, error);
}

static bool attach_entries(const struct instrumenting *work, const struct library *library,
                           enum convention convention, GError **error)
{
    g_autoptr(GArray) points = points_new();
    for (guint row = 0; row < work->entries->len; row++) {
        const struct entry *entry = entry_at(work, row);
        if (entry->convention != convention)
            continue;
        const struct symbol *symbol = library_symbol(library, entry->name);
        if (symbol)
            points_add(points, symbol->offset,
                       entry_cookie(row, native_names_add(work->names, entry->name, library->name)),
                       entry->name);
        else if (!entry->optional)
            return fail(error, "its %s does not export %s", library->name, entry->name);
    }
    return placer_add(work->placer, PROBE_OP_ENTRY, library, points, error);
}

static bool on_libnd4j(const struct instrumenting *work, const struct library *library,
                       GError **error)
{
    struct release release;
    if (!release_identify(library, &release, error))
        return false;
    if (release.convention != work->convention)
        return fail(error, "it has loaded a second libnd4j, %s, of another layout", release.name);
    /* This class is in the namespace `sd` even in beta6. */
    return attach_to_symbol(work, PROBE_ERROR_CODE, library,
                            "_ZN2sd14ErrorReference12setErrorCodeEi", error) &&
           attach_to_symbol(work, PROBE_ERROR_MESSAGE, library,
                            "_ZN2sd14ErrorReference15setErrorMessageEPKc", error) &&
           attach_entries(work, library, work->convention, error) &&
           (!work->follows_memory || memory_points_in_libnd4j(work, library, error));
}

static bool on_libnd4j_jni(const struct instrumenting *work, const struct library *library,
                           GError **error)
{
    return attach_stubs(work, library, work->convention, error) &&
           (!work->needs_memory_stubs || memory_points_in_stubs(work, library, error));
}

static bool on_blas(const struct instrumenting *work, const struct library *library, GError **error)
{
    return attach_entries(work, library, CONVENTION_BLAS, error);
}

static bool on_blas_jni(const struct instrumenting *work, const struct library *library,
                        GError **error)
{
    return attach_stubs(work, library, CONVENTION_BLAS, error);
}

/* Any of JavaCPP's libraries may be the one whose copy of its own methods the JVM has bound. */
static bool on_javacpp(const struct instrumenting *work, const struct library *jni, GError **error)
{
    /* What ND4J's deallocator threads call. Any thread that makes an array calls other deletes. */
    static char *const nd4j_frees[] = {"deleteDataBuffer", "deleteGraphContext", "freeHost",
                                       "munmapFile", NULL};
    bool is_nd4j = g_pattern_match_simple(LIBND4J_JNI_GLOB, jni->name);
    g_autoptr(GArray) points = points_new();
    for (guint i = 0; i < jni->symbols->len; i++) {
        const struct symbol *symbol = &g_array_index(jni->symbols, struct symbol, i);
        g_autofree char *method = points_java_method(symbol->name);
        if (g_str_equal(symbol->name, JAVACPP_POINTER "trimMemory"))
            points_add(points, symbol->offset, FREES_NEEDED, method);
        else if (work->holds_references)
            continue;
        else if (g_str_equal(symbol->name, JAVACPP_DEALLOCATE))
            points_add(points, points_cheap_offset(jni, symbol), FREES_ONE, NULL);
        else if (is_nd4j && method && text_matches_any(nd4j_frees, method))
            points_add(points, points_cheap_offset(jni, symbol), FREES_ONE, method);
    }
    return placer_add(work->placer, PROBE_FREES, jni, points, error) &&
           (!work->follows_memory || memory_points_in_jni(work, jni, is_nd4j, error));
}

static bool on_cxx_runtime(const struct instrumenting *work, const struct library *library,
                           GError **error)
{
    return attach_to_symbol(work, PROBE_CATCH, library, "__cxa_begin_catch", error);
}

static bool on_glibc(const struct instrumenting *work, const struct library *library,
                     GError **error)
{
    return attach_to_symbol(work, PROBE_PRINT, library, "_IO_file_write", error) &&
           attach_to_symbol(work, PROBE_ABORT, library, "abort", error);
}

/* JavaCPP maps OpenBLAS twice, under two names, and may put another BLAS in its place. */
static const struct kind {
    char *globs[6];
    bool (*instrument)(const struct instrumenting *work, const struct library *library,
                       GError **error);
} kinds[] = {
    {{"libjni*.so"}, on_javacpp},
    {{LIBND4J_GLOB}, on_libnd4j},
    {{LIBND4J_JNI_GLOB}, on_libnd4j_jni},
    {{"libopenblas*", "libmkl_rt*", "libblas.so*", "libcblas.so*", "liblapacke.so*"}, on_blas},
    {{"libjniopenblas*.so"}, on_blas_jni},
    {{"libstdc++.so*"}, on_cxx_runtime},
    {{"libc.so.6", "libc-2.*.so"}, on_glibc},
};

bool instrument_wants(const struct mapping *mapping)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (text_matches_any(kinds[i].globs, mapping->name))
            return true;
    return false;
}

bool instrument(const struct instrumenting *work, const struct library *library, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (text_matches_any(kinds[i].globs, library->name) &&
            !kinds[i].instrument(work, library, error))
            return false;
    return true;
}

bool instrument_memory_stubs(const struct instrumenting *work, const GPtrArray *mappings,
                             GError **error)
{
    for (guint i = 0; i < mappings->len; i++) {
        const struct mapping *mapping = mappings->pdata[i];
        if (!g_pattern_match_simple(LIBND4J_JNI_GLOB, mapping->name))
            continue;
        g_autoptr(Library) jni = library_open(work->proc, mapping, error);
        if (!jni || !memory_points_in_stubs(work, jni, error))
            return false;
    }
    return true;
}

bool instrument_references(const struct instrumenting *work, const GPtrArray *mappings)
{
    g_autoptr(Library) jvm = library_find(work->proc, mappings, "libjvm.so", NULL);
    return jvm && attach_to_symbol(work, PROBE_REFERENCES, jvm,
                                   "JVM_GetAndClearReferencePendingList", NULL);
}

void instrument_on_demand(const struct instrumenting *work, const GPtrArray *mappings)
{
    g_autoptr(Library) libc = library_find(work->proc, mappings, "libc.so.6", NULL);
    if (libc && attach_to_symbol(work, PROBE_LOOKUP, libc, "dlsym", NULL))
        placer_postpone(work->placer);
}

bool instrument_binding(struct placer *placer, const char *symbol, GError **error)
{
    g_autofree char *method = symbol ? points_java_method(symbol) : NULL;
    return (symbol && !method) || placer_release(placer, method, error);
}
