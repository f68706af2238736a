#include "user/process/proc.h"

#include "base/fd.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <linux/openat2.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>

static char *read_file(int folder, const char *name, gsize *size)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d/%s", folder, name);
    char *text = NULL;
    g_file_get_contents(path, &text, size, NULL);
    return text;
}

/* Where /proc belongs to an outer pid namespace, it knows the process by another number. */
static long pid_in_proc(int pidfd)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fdinfo/%d", pidfd);
    g_autofree char *info = NULL;
    const char *line = g_file_get_contents(path, &info, NULL, NULL) ? strstr(info, "\nPid:") : NULL;
    return line ? strtol(line + strlen("\nPid:"), NULL, 10) : -1;
}

static int open_pidfd(pid_t pid, GError **error)
{
    auto_close int pidfd = (int)syscall(SYS_pidfd_open, pid, 0);
    struct pollfd ended = {.fd = pidfd, .events = POLLIN};
    if (pidfd < 0 && (errno == EINVAL || errno == ENOENT))
        error_set(error, "%d is a thread, not a process; jps lists the running JVMs", pid);
    else if (pidfd < 0 && errno != ESRCH)
        error_set_errno(error, "cannot look into pid %d", pid);
    else if (pidfd < 0 || poll(&ended, 1, 0) > 0)
        error_set(error, "there is no process with pid %d; jps lists the running JVMs", pid);
    else
        return g_steal_fd(&pidfd);
    return -1;
}

bool proc_exists(pid_t pid, GError **error)
{
    auto_close int pidfd = open_pidfd(pid, error);
    return pidfd >= 0;
}

bool proc_open(struct proc *proc, pid_t pid, GError **error)
{
    auto_close int pidfd = open_pidfd(pid, error);
    if (pidfd < 0)
        return false;
    g_autofree char *path = g_strdup_printf("/proc/%ld", pid_in_proc(pidfd));
    *proc = (struct proc){pid, open(path, O_PATH | O_DIRECTORY | O_CLOEXEC)};
    return proc->folder >= 0 || fail_errno(error, "cannot look into pid %d", pid);
}

void proc_close(struct proc *proc)
{
    fd_clear(&proc->folder);
}

bool proc_is_alive(const struct proc *proc)
{
    /* Its memory goes first, and anyone may ask how much it has. */
    g_autofree char *pages = read_file(proc->folder, "statm", NULL);
    return pages && pages[0] != '0';
}

GArray *proc_status_list(const struct proc *proc, const char *name)
{
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autofree char *status = read_file(proc->folder, "status", NULL);
    g_autofree char *label = g_strconcat("\n", name, ":", NULL);
    char *line = status ? strstr(status, label) : NULL;
    if (!line)
        return numbers;
    line += strlen(label);
    g_auto(GStrv) words = g_strsplit_set(strsep(&line, "\n"), " \t", -1);
    for (char **word = words; *word; word++)
        if (**word)
            g_array_append_vals(numbers, &(guint32){strtoul(*word, NULL, 10)}, 1);
    return numbers;
}

long proc_status(const struct proc *proc, const char *name)
{
    g_autoptr(GArray) numbers = proc_status_list(proc, name);
    return numbers->len ? (long)g_array_index(numbers, guint32, numbers->len - 1) : -1;
}

time_t proc_start_time(const struct proc *proc)
{
    /* Counted from the bracket that ends the name, which may hold anything. */
    enum { START_TICKS_FIELD = 20 };
    g_autofree char *line = read_file(proc->folder, "stat", NULL);
    g_auto(GStrv) fields = g_strsplit(strrchr(line ?: "", ')') ?: "", " ", -1);
    struct timespec uptime;
    if (g_strv_length(fields) <= START_TICKS_FIELD || clock_gettime(CLOCK_BOOTTIME, &uptime) != 0)
        return 0;
    return time(NULL) - uptime.tv_sec +
           strtol(fields[START_TICKS_FIELD], NULL, 10) / sysconf(_SC_CLK_TCK) - 2;
}

int proc_open_path(const struct proc *proc, const char *path, int flags)
{
    auto_close int root = openat(proc->folder, "root", O_PATH | O_DIRECTORY | O_CLOEXEC);
    struct open_how how = {.flags = flags | O_CLOEXEC,
                           .resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS};
    return root < 0 ? -1 : (int)syscall(SYS_openat2, root, path, &how, sizeof how);
}

GStrv proc_read_words(const struct proc *proc, const char *name)
{
    gsize size;
    g_autofree char *text = read_file(proc->folder, name, &size);
    if (!text)
        return NULL;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (const char *word = text; word < text + size; word += strlen(word) + 1)
        g_strv_builder_add(words, word);
    return g_strv_builder_end(words);
}

static char *read_link(const struct proc *proc, const char *name)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d/%s", proc->folder, name);
    return g_file_read_link(path, NULL);
}

char *proc_read_link(const struct proc *proc, const char *name)
{
    /* The kernel spells a path from our root, which a process in a chroot does not share. */
    g_autofree char *root = read_link(proc, "root");
    g_autofree char *path = read_link(proc, name);
    if (!root || !path || !g_str_has_prefix(path, root))
        return NULL;
    return g_build_filename("/", path + strlen(root), NULL);
}

GStrv proc_open_files(const struct proc *proc)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    g_autofree char *folder = g_strdup_printf("/proc/self/fd/%d/fd", proc->folder);
    g_autoptr(GDir) descriptors = g_dir_open(folder, 0, NULL);
    for (const char *number; descriptors && (number = g_dir_read_name(descriptors));) {
        g_autofree char *name = g_strconcat("fd/", number, NULL);
        g_autofree char *path = proc_read_link(proc, name);
        if (path)
            g_strv_builder_add(paths, path);
    }
    return g_strv_builder_end(paths);
}

static void mapping_free(gpointer data)
{
    struct mapping *mapping = data;
    g_free(mapping->identity);
    g_free(mapping->path);
    g_free(mapping->name);
    g_free(mapping);
}

GPtrArray *proc_mappings(const struct proc *proc, GError **error)
{
    g_autofree char *text = read_file(proc->folder, "maps", NULL);
    if (!text) {
        error_set(error, "cannot read what pid %d has mapped; that needs root or CAP_SYS_PTRACE",
                  proc->pid);
        return NULL;
    }
    GPtrArray *mappings = g_ptr_array_new_with_free_func(mapping_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        char *path = strchr(line, '/');
        if (!path)
            continue;
        /* Before the path come the range, the permissions, the offset, the device and the inode. */
        path[-1] = '\0';
        char *identity = g_strchomp(line);
        const char *range = strsep(&identity, " ");
        strsep(&identity, " ");
        strsep(&identity, " ");
        if (!identity || !g_hash_table_add(seen, identity))
            continue;
        struct mapping mapping = {.identity = g_strdup(identity),
                                  .path = g_strdup(path),
                                  .name = g_path_get_basename(path)};
        mapping.start = strtoull(range, &line, 16);
        mapping.end = strtoull(line + 1, NULL, 16);
        if (g_str_has_suffix(mapping.name, " (deleted)"))
            *strrchr(mapping.name, ' ') = '\0';
        g_ptr_array_add(mappings, g_memdup2(&mapping, sizeof mapping));
    }
    return mappings;
}

const struct mapping *mappings_find(const GPtrArray *mappings, const char *glob)
{
    for (guint i = 0; i < mappings->len; i++) {
        const struct mapping *mapping = mappings->pdata[i];
        if (fnmatch(glob, mapping->name, 0) == 0)
            return mapping;
    }
    return NULL;
}

/* By now the path may lead to a file of the process's choosing, which its user may not read. */
static int find_by_path(const struct proc *proc, const struct mapping *mapping)
{
    auto_close int path_fd = proc_open_path(proc, mapping->path, O_PATH);
    struct stat status;
    if (path_fd < 0 || fstat(path_fd, &status) != 0)
        return -1;
    /* Not the device too: btrfs and overlayfs give stat() another. */
    const char *inode = strchr(mapping->identity, ' ');
    errno = ESTALE;
    return inode && status.st_ino == strtoull(inode, NULL, 10) ? g_steal_fd(&path_fd) : -1;
}

int proc_open_mapping(const struct proc *proc, const struct mapping *mapping, GError **error)
{
    /* This is the very file that is mapped, even a deleted one, but it takes root. */
    g_autofree char *link =
        g_strdup_printf("map_files/%" PRIx64 "-%" PRIx64, mapping->start, mapping->end);
    auto_close int path_fd = openat(proc->folder, link, O_PATH | O_CLOEXEC);
    if (path_fd < 0)
        path_fd = find_by_path(proc, mapping);
    /* Just opening a device can have effects. */
    struct stat status;
    if (path_fd >= 0 && fstat(path_fd, &status) == 0 && !S_ISREG(status.st_mode)) {
        error_set(error, "%s is not a regular file", mapping->path);
        return -1;
    }
    g_autofree char *again = g_strdup_printf("/proc/self/fd/%d", path_fd);
    int fd = path_fd < 0 ? -1 : open(again, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        error_set_errno(error, "cannot open %s", mapping->path);
    return fd;
}
