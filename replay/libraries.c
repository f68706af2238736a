#include "replay/libraries.h"

#include "base/fd.h"
#include "base/zip.h"

#include <fcntl.h>
#include <fnmatch.h>

#define LIBND4J "libnd4jcpu.so"
#define OPENBLAS "libopenblas.so.0"
#define PLATFORM "linux-x86_64"

enum { MOST_UNPACKED_BYTES = 2000 << 20, COPY_BYTES = 1 << 16 };

static char *in_repository(const char *group, const char *artifact, const char *version,
                           const char *build)
{
    g_autofree char *jar = g_strconcat(artifact, "-", version, "-" PLATFORM, build ? "-" : "",
                                       build ?: "", ".jar", NULL);
    return g_build_filename(g_get_home_dir(), ".m2/repository", group, artifact, version, jar,
                            NULL);
}

static char *openblas_in_repository(const struct known_release *release)
{
    return in_repository("org/bytedeco", "openblas", release->openblas, NULL);
}

/* The files of a folder that match a glob. */
static GPtrArray *files_in(const char *folder, const char *glob)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (fnmatch(glob, name, 0) == 0)
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    return paths;
}

/* Where JavaCPP has unpacked a file of a jar, at any depth; or NULL. */
static char *find_under(const char *folder, const char *name)
{
    g_autoptr(GPtrArray) paths = files_in(folder, "*");
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            continue;
        char *found =
            g_str_equal(strrchr(path, '/') + 1, name) ? g_strdup(path) : find_under(path, name);
        if (found)
            return found;
    }
    return NULL;
}

static char *in_cache(const char *jar, const char *name)
{
    g_autofree char *base = g_path_get_basename(jar);
    g_autofree char *folder = g_build_filename(g_get_home_dir(), ".javacpp/cache", base, NULL);
    return find_under(folder, name);
}

static bool unpack_entry(zip_t *zip, const zip_stat_t *entry, const char *path, GError **error)
{
    g_autoptr(zip_file_t) from = zip_fopen_index(zip, entry->index, 0);
    auto_close int to = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRWXU);
    if (to < 0)
        return fail_errno(error, "cannot write %s", path);
    char bytes[COPY_BYTES];
    zip_int64_t count = -1, total = 0;
    while (from && (count = zip_fread(from, bytes, sizeof bytes)) > 0) {
        if ((total += count) > MOST_UNPACKED_BYTES)
            return fail(error, "%s in it is too large", entry->name);
        if (write(to, bytes, count) != count)
            return fail(error, "there is no room for %s; set TMPDIR to a larger folder", path);
    }
    return count == 0 || fail(error, "%s in it is damaged", entry->name);
}

static bool is_wanted(const char *entry)
{
    /* The folder of another build has a suffix, such as -avx2. */
    const char *folder = strstr(entry, "/" PLATFORM);
    const char *name = folder ? strchr(folder + 1, '/') : NULL;
    return name && g_str_has_prefix(name, "/lib") && !strchr(name + 1, '/') &&
           strstr(name, ".so") && !g_str_has_prefix(name, "/libjni");
}

static bool unpack(struct native_library *library, zip_t *zip, GError **error)
{
    if (!library->unpacked.path && !scratch_open(&library->unpacked, error))
        return false;
    for (zip_int64_t i = 0; i < zip_get_num_entries(zip, 0); i++) {
        zip_stat_t entry;
        if (zip_stat_index(zip, i, 0, &entry) != 0 || !is_wanted(entry.name))
            continue;
        g_autofree char *path =
            g_build_filename(library->unpacked.path, strrchr(entry.name, '/'), NULL);
        if (!unpack_entry(zip, &entry, path, error))
            return false;
    }
    return true;
}

/* JavaCPP's copy serves if it is as large and as old as the jar's, as it would for ND4J itself. */
static bool is_copy(const char *path, const zip_stat_t *entry)
{
    struct stat file;
    return path && stat(path, &file) == 0 && (zip_uint64_t)file.st_size == entry->size &&
           llabs(file.st_mtime - entry->mtime) <= 24 * 60 * 60; /* a zip has no time zone */
}

static char *from_jar(struct native_library *library, const char *jar, const char *name,
                      GError **error)
{
    g_autoptr(zip_t) zip = zip_open(jar, ZIP_RDONLY, NULL);
    zip_stat_t entry;
    if (!zip || zip_stat(zip, name, ZIP_FL_NODIR, &entry) != 0 || !is_wanted(entry.name)) {
        error_set(error, zip ? "%s has no %s for " PLATFORM : "%s cannot be read as a jar with %s",
                  jar, name);
        return NULL;
    }
    g_autofree char *cached = in_cache(jar, name);
    if (is_copy(cached, &entry))
        return g_steal_pointer(&cached);
    if (unpack(library, zip, error))
        return g_build_filename(library->unpacked.path, name, NULL);
    g_prefix_error(error, "%s: ", jar);
    return NULL;
}

static const struct known_release *release_of_jar(const char *jar)
{
    for (int i = 0; i < KNOWN_RELEASES; i++) {
        g_autofree char *part = g_strconcat("-", known_releases[i].name, "-" PLATFORM, NULL);
        if (strstr(jar, part))
            return &known_releases[i];
    }
    return NULL;
}

/* OpenBLAS's jar lies beside libnd4j's, or else in Maven's repository. */
static bool add_openblas(struct native_library *library, const char *jar, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(jar);
    g_autoptr(GPtrArray) beside = files_in(folder, "openblas-*-" PLATFORM ".jar");
    const struct known_release *release = release_of_jar(jar);
    g_autofree char *own = beside->len == 1 ? g_strdup(beside->pdata[0])
                           : release        ? openblas_in_repository(release)
                                            : NULL;
    if (own && g_file_test(own, G_FILE_TEST_EXISTS))
        return (library->openblas = from_jar(library, own, OPENBLAS, error));
    return (own && (library->openblas = in_cache(own, OPENBLAS))) ||
           fail(error,
                "%s needs OpenBLAS; put one jar of org.bytedeco:openblas for " PLATFORM
                " beside it",
                jar);
}

static bool take_jar(struct native_library *library, const char *jar, GError **error)
{
    return (library->path = from_jar(library, jar, LIBND4J, error)) &&
           add_openblas(library, jar, error);
}

static bool take_file(struct native_library *library, const char *path)
{
    library->path = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(library->path);
    g_autofree char *beside = g_build_filename(folder, OPENBLAS, NULL);
    library->openblas = g_file_test(beside, G_FILE_TEST_EXISTS) ? g_steal_pointer(&beside) : NULL;
    return true;
}

static bool take_folder(struct native_library *library, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) jars = files_in(folder, "nd4j-native-[0-9]*-" PLATFORM "*.jar");
    g_autoptr(GPtrArray) plain = files_in(folder, "nd4j-native-[0-9]*-" PLATFORM ".jar");
    g_autofree char *file = g_build_filename(folder, LIBND4J, NULL);
    if (jars->len == 1 || plain->len == 1)
        return take_jar(library, (plain->len == 1 ? plain : jars)->pdata[0], error);
    if (jars->len)
        return fail(error, "%s has several jars of nd4j-native; name one", folder);
    return g_file_test(file, G_FILE_TEST_EXISTS)
               ? take_file(library, file)
               : fail(error, "%s has no " LIBND4J " and no jar of nd4j-native for " PLATFORM,
                      folder);
}

/* `build` is NULL for the plain one. */
static bool take_release(struct native_library *library, const struct known_release *release,
                         const char *build, GError **error)
{
    g_autofree char *jar = in_repository("org/nd4j", "nd4j-native", release->name, build);
    g_autofree char *openblas = openblas_in_repository(release);
    if ((library->path = in_cache(jar, LIBND4J)) &&
        (library->openblas = in_cache(openblas, OPENBLAS)))
        return true;
    g_clear_pointer(&library->path, g_free);
    if (g_file_test(jar, G_FILE_TEST_EXISTS) && g_file_test(openblas, G_FILE_TEST_EXISTS))
        return take_jar(library, jar, error);
    return fail(
        error,
        "ND4J %s is not in ~/.m2/repository; fetch it with: mvn dependency:get -Dtransitive=false "
        "-Dartifact=org.nd4j:nd4j-native:%s:jar:" PLATFORM "%s%s && mvn dependency:get "
        "-Dtransitive=false -Dartifact=org.bytedeco:openblas:%s:jar:" PLATFORM,
        release->name, release->name, build ? "-" : "", build ?: "", release->openblas);
}

static bool take_name(struct native_library *library, const char *name, GError **error)
{
    const struct known_release *release = known_release_named(name);
    if (g_file_test(name, G_FILE_TEST_IS_DIR))
        return take_folder(library, name, error);
    if (g_file_test(name, G_FILE_TEST_IS_REGULAR))
        return g_str_has_suffix(name, ".jar") ? take_jar(library, name, error)
                                              : take_file(library, name);
    return release ? take_release(library, release, NULL, error)
                   : fail(error,
                          "%s is no folder of jars, jar or " LIBND4J
                          ", and no release such as beta7 or M2.1",
                          name);
}

struct native_library *native_library_named(const char *name, GError **error)
{
    g_autoptr(NativeLibrary) library = g_new0(struct native_library, 1);
    library->given = g_strdup(name);
    return take_name(library, name, error) ? g_steal_pointer(&library) : NULL;
}

struct native_library *native_library_published(const struct published_build *build, GError **error)
{
    g_autoptr(NativeLibrary) library = g_new0(struct native_library, 1);
    library->build_id = build->id;
    if (!take_release(library, known_release_named(build->release),
                      g_str_equal(build->build, "plain") ? NULL : build->build, error))
        return NULL;
    library->given = g_strdup(library->path);
    return g_steal_pointer(&library);
}

void native_library_free(struct native_library *library)
{
    scratch_close(&library->unpacked);
    g_free(library->path);
    g_free(library->openblas);
    g_free(library->given);
    g_free(library);
}
