#include "reports/shell/find/array_files.h"

#include "base/fd.h"
#include "base/memory.h"
#include "base/zip.h"

#include <fcntl.h>
#include <sys/stat.h>

#define MOST_BYTES (2LL << 30)
#define TOO_MANY_BYTES "the arrays come to more than 2 GiB; give fewer at a time"
enum { MOST_ARRAYS = 10000, LONGEST_MAGIC = 8 };

struct array_files array_files_new(void)
{
    return (struct array_files){g_ptr_array_new_with_free_func((GDestroyNotify)npy_array_free),
                                MOST_BYTES};
}

void array_files_clear(struct array_files *files)
{
    g_clear_pointer(&files->arrays, g_ptr_array_unref);
}

static char *without_ending(const char *name)
{
    return g_strndup(name, strlen(name) - (g_str_has_suffix(name, ".npy") ? strlen(".npy") : 0));
}

/* numpy.save() may be called many times on one open file. */
static bool add_npy(struct array_files *files, const char *name, struct cursor *bytes,
                    GError **error)
{
    g_autofree char *stem = without_ending(name);
    for (int number = 1; number == 1 || cursor_left(bytes); number++) {
        if (files->arrays->len == MOST_ARRAYS)
            return fail(error, "there are more than 10,000 arrays; give fewer at a time");
        size_t start = bytes->position;
        struct npy_array *array = npy_read(bytes, error);
        if (!array) {
            if (start)
                g_prefix_error(error, "in what follows its array, at byte %zu: ", start);
            return false;
        }
        array->name = number == 1 ? g_strdup(stem) : g_strdup_printf("%s#%d", stem, number);
        g_ptr_array_add(files->arrays, array);
    }
    files->room -= (int64_t)bytes->size;
    return true;
}

static void *allocate(const struct array_files *files, uint64_t size, GError **error)
{
    bool fits = files->room >= 0 && size <= (uint64_t)files->room;
    void *data = fits ? memory_try(size + 1) : NULL;
    if (!data)
        error_set(error, fits ? OUT_OF_MEMORY "; " OUT_OF_MEMORY_ADVICE : TOO_MANY_BYTES);
    return data;
}

static bool add_entry(struct array_files *files, zip_t *zip, const zip_stat_t *entry,
                      GError **error)
{
    if (g_str_has_suffix(entry->name, ".pkl"))
        return fail(error, "it is a pickle, which oplog does not load; use numpy.savez()");
    if (!g_str_has_suffix(entry->name, ".npy"))
        return fail(error, "it is no .npy file, so this archive is not from numpy.savez()");
    g_autofree void *data = allocate(files, entry->size, error);
    if (!data)
        return false;
    g_autoptr(zip_file_t) file = zip_fopen_index(zip, entry->index, 0);
    if (!file)
        return fail(error, "%s", zip_strerror(zip));
    /* The checksum is tested only by a read at the end. */
    if (zip_fread(file, data, entry->size) != (zip_int64_t)entry->size ||
        zip_fread(file, &(char){0}, 1) != 0)
        return fail(error, "it is damaged: its size or checksum is wrong");
    struct cursor bytes = cursor_over(data, entry->size);
    return add_npy(files, entry->name, &bytes, error);
}

static gint by_name(gconstpointer a, gconstpointer b)
{
    return strverscmp((*(struct npy_array *const *)a)->name, (*(struct npy_array *const *)b)->name);
}

/* Before Python 3.6, savez() wrote its positional arguments in no order. */
static void order_positional(GPtrArray *arrays, guint first)
{
    for (guint i = first; i < arrays->len; i++)
        if (!g_str_has_prefix(((struct npy_array *)arrays->pdata[i])->name, "arr_"))
            return;
    if (first < arrays->len)
        qsort(arrays->pdata + first, arrays->len - first, sizeof(gpointer), by_name);
}

static bool add_npz(struct array_files *files, const struct cursor *bytes, GError **error)
{
    zip_source_t *source = zip_source_buffer_create(bytes->data, bytes->size, 0, NULL);
    g_autoptr(zip_t) zip = source ? zip_open_from_source(source, ZIP_RDONLY, NULL) : NULL;
    if (!zip) {
        zip_source_free(source);
        return fail(error, "it is a zip archive that is damaged or cut short");
    }
    guint first = files->arrays->len;
    for (zip_int64_t i = 0; i < zip_get_num_entries(zip, 0); i++) {
        zip_stat_t entry;
        if (zip_stat_index(zip, i, 0, &entry) != 0)
            return fail(error, "%s", zip_strerror(zip));
        if (!add_entry(files, zip, &entry, error)) {
            g_prefix_error(error, "%.200s: ", entry.name);
            return false;
        }
    }
    order_positional(files->arrays, first);
    return true;
}

static bool starts_with(const struct cursor *bytes, const char *magic)
{
    return bytes->size >= strlen(magic) && memcmp(bytes->data, magic, strlen(magic)) == 0;
}

static bool check_kind(const struct cursor *bytes, GError **error)
{
    if (starts_with(bytes, NPY_MAGIC) || starts_with(bytes, "PK"))
        return true;
    const char *kind = !bytes->size                    ? "empty"
                       : starts_with(bytes, "\x80")    ? "a pickle, which oplog does not load"
                       : starts_with(bytes, "\x89HDF") ? "an HDF5 file"
                                                       : "no .npy or .npz file";
    return fail(error, "it is %s; save the arrays with numpy.save() or numpy.savez()", kind);
}

bool array_files_add_bytes(struct array_files *files, const char *name, struct cursor *bytes,
                           GError **error)
{
    return check_kind(bytes, error) &&
           (starts_with(bytes, NPY_MAGIC) ? add_npy(files, name, bytes, error)
                                          : add_npz(files, bytes, error));
}

static bool read_whole(int fd, uint8_t *data, size_t size, GError **error)
{
    for (ssize_t got, done = 0; (size_t)done < size; done += got)
        if ((got = pread(fd, data + done, size - done, done)) <= 0)
            return got ? fail_errno(error, "reading failed") : fail(error, "it shrank meanwhile");
    return true;
}

static bool read_file(struct array_files *files, const char *path, GError **error)
{
    /* Opening a FIFO would wait for its writer. */
    auto_close int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        return fail(error, "%s", g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail(error, "it is not a regular file");
    uint8_t magic[LONGEST_MAGIC];
    struct cursor bytes = cursor_over(magic, MIN(sizeof magic, (size_t)status.st_size));
    if (!read_whole(fd, magic, bytes.size, error) || !check_kind(&bytes, error))
        return false;
    g_autofree uint8_t *data = allocate(files, status.st_size, error);
    g_autofree char *name = g_path_get_basename(path);
    bytes = cursor_over(data, status.st_size);
    return data && read_whole(fd, data, bytes.size, error) &&
           array_files_add_bytes(files, name, &bytes, error);
}

static bool add_file(struct array_files *files, const char *path, GError **error)
{
    bool is_read = read_file(files, path, error);
    if (!is_read)
        g_prefix_error(error, "cannot read %s: ", path);
    return is_read;
}

static gint naturally(gconstpointer a, gconstpointer b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

bool array_files_add(struct array_files *files, const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return add_file(files, path, error);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    if (!folder)
        return fail_errno(error, "cannot read %s", path);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(folder));)
        if (name[0] != '.' && (g_str_has_suffix(name, ".npy") || g_str_has_suffix(name, ".npz")))
            g_ptr_array_add(paths, g_build_filename(path, name, NULL));
    if (!paths->len)
        return fail(error, "the folder %s has no .npy or .npz file", path);
    g_ptr_array_sort(paths, naturally);
    for (guint i = 0; i < paths->len; i++)
        if (!add_file(files, paths->pdata[i], error))
            return false;
    return true;
}
