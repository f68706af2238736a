#include "user/crashes/libraries.h"

#include "base/fd.h"
#include "base/text.h"
#include "user/process/elf_file.h"

/* One file, however many processes map it. */
struct file {
    int fd;
    uint64_t span; /* from its first mapped byte to its last; 0 if it is no library */
};

struct libraries {
    GMutex lock;
    GHashTable *files;     /* by identity */
    GHashTable *processes; /* what libraries_of() gives */
};

static const struct {
    enum role role;
    char *globs[10];
} roles[] = {
    {ROLE_COMPUTES,
     {"libnd4j*", "libopenblas*", "libmkl*", "libblas.so*", "libdnnl*", "libgomp*", "libiomp*",
      "libomp*"}},
    {ROLE_STUBS, {"libjni*"}},
    {ROLE_JVM, {"libjvm.so"}},
};

static enum role role_of(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
        if (text_matches_any(roles[i].globs, name))
            return roles[i].role;
    return ROLE_OTHER;
}

static void file_free(gpointer data)
{
    fd_clear(&((struct file *)data)->fd);
    g_free(data);
}

struct libraries *libraries_new(void)
{
    struct libraries *libraries = g_new0(struct libraries, 1);
    g_mutex_init(&libraries->lock);
    libraries->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, file_free);
    libraries->processes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    return libraries;
}

void libraries_free(struct libraries *libraries)
{
    g_hash_table_unref(libraries->processes);
    g_hash_table_unref(libraries->files);
    g_mutex_clear(&libraries->lock);
    g_free(libraries);
}

static uint64_t span_of(int fd)
{
    Elf *elf = elf_file_begin(fd);
    uint64_t low = UINT64_MAX, high = 0;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        if (segment.p_type != PT_LOAD)
            continue;
        low = MIN(low, segment.p_vaddr - segment.p_offset);
        high = MAX(high, segment.p_vaddr + segment.p_memsz);
    }
    elf_end(elf);
    return high > low ? high - low : 0;
}

static const struct file *file_of(struct libraries *libraries, const struct proc *proc,
                                  const struct mapping *mapping)
{
    const struct file *known = g_hash_table_lookup(libraries->files, mapping->identity);
    if (known)
        return known;
    struct file file = {.fd = proc_open_mapping(proc, mapping, NULL)};
    if (file.fd < 0)
        return NULL;
    file.span = span_of(file.fd);
    known = g_memdup2(&file, sizeof file);
    g_hash_table_insert(libraries->files, g_strdup(mapping->identity), (gpointer)known);
    return known;
}

void libraries_note(struct libraries *libraries, int64_t process, const struct proc *proc,
                    const GPtrArray *mappings)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(struct mapped));
    g_mutex_lock(&libraries->lock);
    for (guint i = 0; i < mappings->len; i++) {
        const struct mapping *mapping = mappings->pdata[i];
        const struct file *file =
            text_matches_any((char *[]){"*.so", "*.so.*", NULL}, mapping->name)
                ? file_of(libraries, proc, mapping)
                : NULL;
        if (!file || !file->span)
            continue;
        struct mapped mapped = {mapping->start, mapping->start + file->span,
                                g_intern_string(mapping->name), role_of(mapping->name), file->fd};
        g_array_append_val(all, mapped);
    }
    g_hash_table_insert(libraries->processes, GSIZE_TO_POINTER(process), all);
    g_mutex_unlock(&libraries->lock);
}

GArray *libraries_of(struct libraries *libraries, int64_t process)
{
    g_mutex_lock(&libraries->lock);
    GArray *all = g_hash_table_lookup(libraries->processes, GSIZE_TO_POINTER(process));
    all = all ? g_array_ref(all) : g_array_new(FALSE, FALSE, sizeof(struct mapped));
    g_mutex_unlock(&libraries->lock);
    return all;
}

/* The highest first, so that a library which claims too much hides no other. */
const struct mapped *mapped_at(const GArray *mapped, uint64_t address)
{
    for (guint i = mapped->len; i-- > 0;) {
        const struct mapped *library = &g_array_index(mapped, struct mapped, i);
        if (address >= library->start)
            return address < library->end ? library : NULL;
    }
    return NULL;
}
