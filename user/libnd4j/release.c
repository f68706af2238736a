#include "user/libnd4j/release.h"

#include "user/libnd4j/accessors.h"

#include <stddef.h>

#define COMMON_OFFSETS                                                                             \
    .context_t_args = 40, .context_i_args = 64, .context_b_args = 88, .rng_state = 8,              \
    .buffer_data = 0, .buffer_bytes = 16, .array_buffer = 8, .array_offset = 24, .array_shape = 32

static const struct nd4j_abi beta6_abi = {
    COMMON_OFFSETS,        .context_in_place = 156, .context_rng = 176,
    .context_inputs = 320, .context_outputs = 344,  .buffer_bytes_unreliable = true,
};

static const struct nd4j_abi beta7_abi = {
    COMMON_OFFSETS,        .context_d_args = 152,  .context_in_place = 180, .context_rng = 200,
    .context_inputs = 352, .context_outputs = 376, .interop_buffer = 0,     .interop_offset = 16,
};

enum { LONGEST_ACCESSOR = 256 };

/* Methods that give a field's offset away. Each offset that the probes use has a row. */
static const struct accessor {
    const char *symbol;
    size_t field;
    enum { RETURNS_IT, LOADS_IT_FIRST, LOADS_IT_SECOND } use;
    enum { IN_ALL, SINCE_BETA7, IN_BETA6_FOR_CPU } releases;
    unsigned beyond; /* bytes from the field to what it reads */
} accessors[] = {
#define FIELD(name) offsetof(struct nd4j_abi, name)
    {.symbol = "_ZN@5graph16ContextPrototype13getTArgumentsEv", .field = FIELD(context_t_args)},
    {.symbol = "_ZN@5graph16ContextPrototype13getIArgumentsEv", .field = FIELD(context_i_args)},
    {.symbol = "_ZN@5graph16ContextPrototype13getBArgumentsEv", .field = FIELD(context_b_args)},
    {.symbol = "_ZN@5graph16ContextPrototype13getDArgumentsEv",
     .field = FIELD(context_d_args),
     .use = RETURNS_IT,
     .releases = SINCE_BETA7},
    {.symbol = "_ZN@5graph16ContextPrototype9isInplaceEv", .field = FIELD(context_in_place)},
    {.symbol = "_ZN@5graph7Context11fastpath_inEv", .field = FIELD(context_inputs)},
    {.symbol = "_ZN@5graph7Context12fastpath_outEv", .field = FIELD(context_outputs)},
    {.symbol = "getGraphContextRandomGenerator", .field = FIELD(context_rng)},
    {.symbol = "getRandomGeneratorRootState", .field = FIELD(rng_state)},
    {"getRandomGeneratorNodeState", FIELD(rng_state), .beyond = sizeof(int64_t)},
    {.symbol = "_ZNK@17InteropDataBuffer7primaryEv",
     .field = FIELD(interop_buffer),
     .use = LOADS_IT_FIRST,
     .releases = SINCE_BETA7},
    {.symbol = "_ZNK@17InteropDataBuffer6offsetEv",
     .field = FIELD(interop_offset),
     .use = RETURNS_IT,
     .releases = SINCE_BETA7},
    {.symbol = "_ZN@10DataBuffer7primaryEv",
     .field = FIELD(buffer_data),
     .use = RETURNS_IT,
     .releases = SINCE_BETA7},
    {.symbol = "_ZN@10DataBuffer16setToZeroBuffersEb",
     .field = FIELD(buffer_data),
     .use = LOADS_IT_FIRST,
     .releases = IN_BETA6_FOR_CPU},
    {.symbol = "_ZNK@10DataBuffer13getLenInBytesEv",
     .field = FIELD(buffer_bytes),
     .use = RETURNS_IT,
     .releases = SINCE_BETA7},
    {.symbol = "_ZNK@7NDArray16bufferWithOffsetEx",
     .field = FIELD(array_buffer),
     .use = LOADS_IT_FIRST},
    {.symbol = "_ZNK@7NDArray16bufferWithOffsetEx",
     .field = FIELD(array_offset),
     .use = LOADS_IT_SECOND},
    {.symbol = "_ZNK@7NDArray6sizeAtEi", .field = FIELD(array_shape), .use = LOADS_IT_FIRST},
};

/* In the pattern, '@' stands for the release's namespace. */
static const struct symbol *release_symbol(const struct release *release,
                                           const struct library *library, const char *pattern)
{
    g_autoptr(GString) name = g_string_new(pattern);
    g_string_replace(name, "@", release->prefix, 1);
    return library_symbol(library, name->str);
}

static int64_t accessed_offset(const struct library *library, const struct symbol *symbol,
                               const struct accessor *accessor)
{
    uint8_t code[LONGEST_ACCESSOR];
    size_t size = symbol ? MIN(symbol->size, sizeof code) : 0;
    if (!size || !library_read_code(library, symbol, code, size))
        return NO_OFFSET;
    return accessor->use == RETURNS_IT
               ? accessor_returned_field(code, size)
               : accessor_loaded_field(code, size, accessor->use == LOADS_IT_SECOND);
}

static bool applies(const struct accessor *accessor, const struct release *release)
{
    if (release->abi != &beta6_abi)
        return accessor->releases != IN_BETA6_FOR_CPU;
    return accessor->releases == IN_ALL ||
           (accessor->releases == IN_BETA6_FOR_CPU && !release->on_device);
}

static bool check_offsets(const struct library *library, const struct release *release,
                          GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(accessors); i++) {
        const struct accessor *accessor = &accessors[i];
        if (!applies(accessor, release))
            continue;
        const struct symbol *symbol = release_symbol(release, library, accessor->symbol);
        __u16 expected;
        memcpy(&expected, (const char *)release->abi + accessor->field, sizeof expected);
        expected += accessor->beyond;
        int64_t offset = accessed_offset(library, symbol, accessor);
        if (offset == NO_OFFSET)
            return fail(error, "it exports what %s does, but its layout cannot be checked (%s)",
                        release->name, symbol ? "is it optimised?" : "an accessor is missing");
        if (offset != expected)
            return fail(error, "it exports what %s does, but %s reads offset %d, not %d",
                        release->name, symbol->name, (int)offset, expected);
    }
    return true;
}

/*
 * JavaCPP unpacks a library into a folder named after its jar, as in
 * nd4j-native-1.0.0-M2-linux-x86_64-avx2.jar or nd4j-cuda-11.4-1.0.0-M2-linux-x86_64-cudnn.jar.
 */
static const char *build_by_jar(const char *path, const char *release)
{
    g_autofree char *pattern = g_strdup_printf(
        "/nd4j-(?:native|(cuda-[0-9.]+))-\\Q%s\\E-linux-x86_64(-[a-z0-9-]+)?\\.jar/", release);
    g_autoptr(GRegex) jar = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(jar, path, 0, &match))
        return "unknown";
    g_autofree char *build = g_match_info_expand_references(match, "\\1\\2", NULL);
    return g_intern_string(*build ? build + (*build == '-') : "plain");
}

static const void *look_up(const void *library, const char *symbol)
{
    return library_symbol(library, symbol);
}

static bool identify(const struct library *library, struct release *release, GError **error)
{
    const struct known_release *known = known_release_of(look_up, library);
    if (!known)
        return fail(error, "it is from before 1.0.0-beta6 or after 1.0.0-M2.1");
    const struct published_build *published = published_build_with(library->build_id);
    bool is_beta6 = known->convention == CONVENTION_POINTER;
    *release = (struct release){
        .name = known->name,
        .build = published ? published->build : build_by_jar(library->path, known->name),
        .prefix = is_beta6 ? "4nd4j" : "2sd",
        .convention = known->convention,
        .abi = is_beta6 ? &beta6_abi : &beta7_abi,
        .on_device = strstr(library->name, "cuda"),
    };
    return check_offsets(library, release, error);
}

bool release_identify(const struct library *library, struct release *release, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (identify(library, release, &cause))
        return true;
    error_set(error,
              "its %s (build id %s) has a layout that oplog does not know: %s; use a release from "
              "1.0.0-beta6 to 1.0.0-M2.1",
              library->name, library->build_id ?: "none", cause->message);
    return false;
}
