#include "user/jvm/perf_stacks.h"

#include "base/fd.h"
#include "user/jvm/perf_map.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>

#define FRAME_POINTER_FLAG "-XX:+PreserveFramePointer"

struct perf_stacks {
    struct catalog *catalog;
    struct messages *messages;
    pid_t pid;

    /* Kept open, since the process's own /tmp may go when it does. */
    int folder;
    char *file_name;
    uid_t owner;
    time_t not_before;
    bool frame_pointers;

    GAsyncQueue *unnamed; /* of stack ids */
};

/* The JVM reads its flags from these places in this order, and the last one counts. */
static bool keeps_frame_pointers(const struct proc *proc)
{
    g_auto(GStrv) variables = proc_read_words(proc, "environ");
    g_auto(GStrv) words = proc_read_words(proc, "cmdline");
    g_autofree char *command = words ? g_strjoinv(" ", words) : NULL;
    g_autofree char *flags =
        g_strjoin(" ", g_environ_getenv(variables, "JAVA_TOOL_OPTIONS") ?: "",
                  g_environ_getenv(variables, "JDK_JAVA_OPTIONS") ?: "", command ?: "",
                  g_environ_getenv(variables, "_JAVA_OPTIONS") ?: "", NULL);
    const char *on = g_strrstr(flags, FRAME_POINTER_FLAG);
    return on && !strstr(on, "-XX:-PreserveFramePointer");
}

struct perf_stacks *perf_stacks_new(struct catalog *catalog, struct messages *messages,
                                    const struct proc *proc)
{
    struct perf_stacks stacks = {
        .catalog = catalog,
        .messages = messages,
        .pid = proc->pid,
        .folder = proc_open_path(proc, "/tmp", O_PATH | O_DIRECTORY),
        .file_name = g_strdup_printf("perf-%ld.map", proc_status(proc, "NSpid")),
        .owner = proc_status(proc, "Uid"),
        .not_before = proc_start_time(proc),
        .frame_pointers = keeps_frame_pointers(proc),
        .unnamed = g_async_queue_new(),
    };
    return g_memdup2(&stacks, sizeof stacks);
}

void perf_stacks_free(struct perf_stacks *stacks)
{
    fd_clear(&stacks->folder);
    g_free(stacks->file_name);
    g_async_queue_unref(stacks->unnamed);
    g_free(stacks);
}

uint32_t perf_stacks_add(struct perf_stacks *stacks, const struct stack_request *request,
                         struct stack *stack)
{
    for (uint32_t i = 0; i < MIN(request->count, MAX_FRAMES); i++) {
        g_autofree char *address = g_strdup_printf("0x%llx", request->frames[i].position);
        struct frame frame = {g_intern_static_string(CLASS_UNKNOWN), g_intern_string(address), NULL,
                              LINE_UNKNOWN};
        g_array_append_val(stack->frames, frame);
    }
    /* With the pid in it, two processes never share such a stack. */
    g_autofree char *cut = g_strdup_printf("no perf map of pid %d was read", stacks->pid);
    stack->cut = g_intern_string(cut);
    uint32_t id = catalog_add_stack(stacks->catalog, stack);
    g_async_queue_push(stacks->unnamed, GUINT_TO_POINTER(id));
    return id;
}

/* The owner must be the process's user, who could otherwise have us read what they cannot. */
static struct perf_map *read_map(const struct perf_stacks *stacks, const char **problem)
{
    auto_close int fd = openat(stacks->folder, stacks->file_name,
                               O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
    struct stat status;
    FILE *file = NULL;
    *problem = "cannot be read";
    if (fd < 0 || fstat(fd, &status) != 0)
        *problem = errno == ENOENT ? "does not exist" : *problem;
    else if (!S_ISREG(status.st_mode) || status.st_uid != stacks->owner)
        *problem = "is not a plain file of that process's user";
    else if (status.st_mtime < stacks->not_before)
        *problem = "is older than that process";
    else
        file = fdopen(g_steal_fd(&fd), "r");
    if (!file)
        return NULL;
    struct perf_map *map = perf_map_read(file);
    fclose(file);
    return map;
}

static struct stack *named(const struct perf_stacks *stacks, const struct perf_map *map,
                           const struct stack *addresses, int64_t *counts)
{
    struct stack *stack = stack_new();
    g_array_append_vals(stack->native, addresses->native->data, addresses->native->len);
    for (int depth = 0; stack_frame(addresses, depth); depth++) {
        struct frame frame = *stack_frame(addresses, depth);
        enum code_kind kind = perf_map_find(map, strtoull(frame.method, NULL, 16), &frame);
        /* The first frame is always Java's. */
        if (kind == CODE_OTHER && depth > 0)
            continue;
        if (kind != CODE_JAVA)
            frame =
                (struct frame){g_intern_static_string(kind == CODE_INTERPRETER ? CLASS_INTERPRETED
                                                                               : CLASS_UNKNOWN),
                               g_intern_static_string("?"), NULL, LINE_UNKNOWN};
        g_array_append_val(stack->frames, frame);
        counts[kind == CODE_JAVA]++;
    }
    stack->cut = g_intern_static_string(
        stacks->frame_pointers ? "named from a perf map, which has no inlined frames, files or "
                                 "lines, and misnames code whose place was reused"
                               : "named from a perf map, and without " FRAME_POINTER_FLAG
                                 " any frame may be skipped");
    return stack;
}

void perf_stacks_name(struct perf_stacks *stacks)
{
    if (g_async_queue_length(stacks->unnamed) == 0)
        return;
    if (!stacks->frame_pointers)
        messages_say(stacks->messages,
                     "the stacks of pid %d skip frames; run it with " FRAME_POINTER_FLAG,
                     stacks->pid);
    const char *problem;
    g_autoptr(PerfMap) map = read_map(stacks, &problem);
    if (!map) {
        catalog_add_loss(stacks->catalog, LOSS_STACKS,
                         "the Java frames of pid %d have no names: /tmp/%s %s. On JDK 17 and later "
                         "use -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit, or jcmd PID "
                         "Compiler.perfmap before the recording ends; on OpenJ9, -XX:+PerfTool",
                         stacks->pid, stacks->file_name, problem);
        return;
    }
    if (perf_map_is_cut(map))
        catalog_add_loss(stacks->catalog, LOSS_STACKS,
                         "the Java frames of pid %d may lack names: /tmp/%s is too large, and only "
                         "its start was read",
                         stacks->pid, stacks->file_name);
    int64_t counts[2] = {0}; /* of frames without and with names */
    for (uint32_t id; (id = GPOINTER_TO_UINT(g_async_queue_try_pop(stacks->unnamed)));)
        catalog_rename_stack(stacks->catalog, id,
                             named(stacks, map, catalog_stack(stacks->catalog, id), counts));
    messages_say(
        stacks->messages,
        "the perf map of pid %d names %" PRId64 " of %" PRId64 " frames, with no files, lines "
        "or inlined frames%s",
        stacks->pid, counts[true], counts[true] + counts[false],
        counts[false] ? "; -Xcomp leaves fewer to the interpreter, which it cannot name" : "");
}
