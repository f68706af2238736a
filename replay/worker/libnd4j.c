#include "replay/worker/libnd4j.h"

#include "base/fd.h"

#include <dlfcn.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>

/* ND4J hands libnd4j these, in this order. One that OpenBLAS lacks is null. */
static const char *const blas_functions[] = {
    "cblas_sgemv",       "cblas_dgemv",    "cblas_sgemm",    "cblas_dgemm",    "cblas_sgemm_batch",
    "cblas_dgemm_batch", "LAPACKE_sgesvd", "LAPACKE_dgesvd", "LAPACKE_sgesdd", "LAPACKE_dgesdd",
};

#define FOUR(words, at) (words)[at], (words)[(at) + 1], (words)[(at) + 2], (words)[(at) + 3]

intptr_t call_with_words(void *function, const intptr_t words[MOST_WORDS])
{
    intptr_t (*callee)(intptr_t, ...) = function;
    return callee(FOUR(words, 0), FOUR(words, 4), FOUR(words, 8), FOUR(words, 12), FOUR(words, 16),
                  FOUR(words, 20));
}

void *libnd4j_function(struct libnd4j *library, const char *name)
{
    void *function = g_hash_table_lookup(library->functions, name);
    if (!function) {
        function = dlsym(library->handle, name)
                       ?: library->openblas ? dlsym(library->openblas, name)
                                            : NULL;
        g_hash_table_insert(library->functions, (gpointer)name, function);
    }
    return function;
}

static bool has_build_id(const char *path, const char *wanted)
{
    auto_close int file = open(path, O_RDONLY | O_CLOEXEC);
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    const void *bytes;
    ssize_t count = elf ? dwelf_elf_gnu_build_id(elf, &bytes) : 0;
    g_autoptr(GString) hex = g_string_new(NULL);
    for (ssize_t i = 0; i < count; i++)
        g_string_append_printf(hex, "%02x", ((const uint8_t *)bytes)[i]);
    elf_end(elf);
    return g_str_equal(hex->str, wanted);
}

/* The library lists them as "name:hash:inputs:outputs:in place:tArgs:iArgs;". */
static GHashTable *list_custom_ops(struct libnd4j *library)
{
    enum { NAME, HASH, INPUT_COUNT, OUTPUT_COUNT, IN_PLACE, FIELDS };
    GHashTable *ops = g_hash_table_new(g_str_hash, g_str_equal);
    const char *(*list)(void) = libnd4j_function(library, "getAllCustomOps");
    g_auto(GStrv) rows = g_strsplit(list(), ";", -1);
    for (char **row = rows; *row; row++) {
        g_auto(GStrv) fields = g_strsplit(*row, ":", -1);
        if (g_strv_length(fields) < FIELDS)
            continue;
        struct custom_op op = {g_ascii_strtoll(fields[HASH], NULL, 10),
                               (int)g_ascii_strtoll(fields[OUTPUT_COUNT], NULL, 10),
                               g_str_equal(fields[IN_PLACE], "1")};
        g_hash_table_insert(ops, g_strdup(fields[NAME]), g_memdup2(&op, sizeof op));
    }
    return ops;
}

static const void *look_up(const void *handle, const char *symbol)
{
    return dlsym((void *)handle, symbol);
}

bool libnd4j_load(struct libnd4j *library, const char *path, const char *openblas,
                  const char *build_id, GError **error)
{
    *library = (struct libnd4j){.functions = g_hash_table_new(g_str_hash, g_str_equal)};
    if (*build_id && !has_build_id(path, build_id))
        return fail(error, "it is not the build that was recorded, %s; name one with --on",
                    build_id);
    if ((*openblas && !(library->openblas = dlopen(openblas, RTLD_LAZY | RTLD_GLOBAL))) ||
        !(library->handle = dlopen(path, RTLD_LAZY)))
        return fail(error, "%s", dlerror());
    if (!(library->release = known_release_of(look_up, library->handle)))
        return fail(error, "it is no libnd4j of a release from 1.0.0-beta6 to 1.0.0-M2.1");
    if (dlsym(library->handle, "cudaLaunchKernel"))
        return fail(error, "it is a build for GPUs; use nd4j-native");
    static void *functions[G_N_ELEMENTS(blas_functions)];
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        functions[i] = libnd4j_function(library, blas_functions[i]);
    LIBND4J(library, initializeFunctions, WORD(functions));
    library->entries = entries_new();
    library->custom_ops = list_custom_ops(library);
    return true;
}
