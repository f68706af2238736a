#include "user/probes/kernel.h"

#include "base/fd.h"
#include "user/probes/seccomp_trial.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <linux/seccomp.h>

#define UPROBE_EVENTS_PATH "/sys/bus/event_source/devices/uprobe/type"
#define VERSION(major, minor, patch) ((major) << 24 | (minor) << 16 | (patch))

enum { NO_HELPER = BPF_FUNC_unspec, VERIFIER_LOG_BYTES = 4096 };

/* The newest of those that the probes call. */
static const struct {
    const char *name;
    enum bpf_func_id id;
    unsigned flags; /* of a program that may call it */
} helpers[] = {
    {.name = "bpf_get_attach_cookie", .id = BPF_FUNC_get_attach_cookie},
    {.name = "bpf_task_pt_regs", .id = BPF_FUNC_task_pt_regs},
    {.name = "bpf_task_storage_get", .id = BPF_FUNC_task_storage_get},
    {.name = "bpf_loop", .id = BPF_FUNC_loop},
    {"bpf_copy_from_user_task", BPF_FUNC_copy_from_user_task, BPF_F_SLEEPABLE},
};

char *kernel_release(void)
{
    char *release;
    return g_file_get_contents("/proc/sys/kernel/osrelease", &release, NULL, NULL)
               ? g_strchomp(release)
               : g_strdup("unknown");
}

/* Loads a uprobe's program, which calls the helper, and drops it. Returns 0 or the errno. */
static int try_program(unsigned flags, int helper, char log[VERIFIER_LOG_BYTES])
{
    const struct bpf_insn code[] = {{.code = BPF_JMP | BPF_CALL, .imm = helper},
                                    {.code = BPF_ALU64 | BPF_MOV | BPF_K},
                                    {.code = BPF_JMP | BPF_EXIT}};
    size_t first = helper == NO_HELPER;
    LIBBPF_OPTS(bpf_prog_load_opts, options, .prog_flags = flags, .log_buf = log,
                .log_size = log ? VERIFIER_LOG_BYTES : 0);
    auto_close int program = bpf_prog_load(BPF_PROG_TYPE_KPROBE, NULL, "GPL", code + first,
                                           G_N_ELEMENTS(code) - first, &options);
    return program < 0 ? errno : 0;
}

/* A helper that is there is mostly refused too, but for its arguments. */
static bool lacks_helper(unsigned flags, int helper)
{
    char log[VERIFIER_LOG_BYTES] = "";
    return try_program(flags, helper, log) &&
           (strstr(log, "invalid func ") || strstr(log, "unknown func ") ||
            strstr(log, "cannot use helper "));
}

bool kernel_can_be_tried(void)
{
    return try_program(0, NO_HELPER, NULL) != EPERM;
}

static void find_lacks(GPtrArray *lacks)
{
    if (try_program(0, NO_HELPER, NULL)) {
        g_ptr_array_add(lacks, "BPF programs on probes (CONFIG_BPF_EVENTS)");
        return;
    }
    if (!uprobes_multi_works() && !g_file_test(UPROBE_EVENTS_PATH, G_FILE_TEST_EXISTS))
        g_ptr_array_add(lacks, "uprobes (CONFIG_UPROBE_EVENTS, with /sys mounted)");
    if (try_program(BPF_F_SLEEPABLE, NO_HELPER, NULL))
        g_ptr_array_add(lacks, "sleepable uprobes");
    if (libbpf_probe_bpf_map_type(BPF_MAP_TYPE_RINGBUF, NULL) == 0)
        g_ptr_array_add(lacks, "BPF ring buffers");
    for (size_t i = 0; i < G_N_ELEMENTS(helpers); i++)
        if (lacks_helper(helpers[i].flags, helpers[i].id))
            g_ptr_array_add(lacks, (gpointer)helpers[i].name);
}

bool kernel_has_features(GError **error)
{
    g_autoptr(GPtrArray) lacks = g_ptr_array_new();
    if (kernel_can_be_tried())
        find_lacks(lacks);
    g_ptr_array_add(lacks, NULL);
    g_autofree char *list = g_strjoinv(", ", (char **)lacks->pdata);
    g_autofree char *release = kernel_release();
    return !*list ||
           fail(error, "Linux %s lacks %s; boot a distribution's 6.1 or later", release, list);
}

bool kernel_has_btf(GError **error)
{
    g_autofree char *types = NULL;
    gsize size = 0;
    g_file_get_contents(KERNEL_BTF_PATH, &types, &size, NULL);
    return size || fail(error, "there is nothing in " KERNEL_BTF_PATH "; boot a kernel built with "
                               "CONFIG_DEBUG_INFO_BTF, as Debian's and Ubuntu's are");
}

/* Whether the kernel of that number kills under seccomp, as kernel.org released it. */
static bool was_released_deadly(char *release)
{
    long parts[3] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(parts) && (i == 0 || *release++ == '.'); i++)
        parts[i] = strtol(release, &release, 10);
    long version = VERSION(parts[0], parts[1], parts[2]);
    return (version >= VERSION(6, 11, 0) && version <= VERSION(6, 12, 13)) ||
           (version >= VERSION(6, 13, 0) && version <= VERSION(6, 13, 2));
}

bool kernel_spares(const struct probes *probes, const struct proc *proc, GError **error)
{
    if (proc_status(proc, "Seccomp") == SECCOMP_MODE_DISABLED)
        return true;
    g_autofree char *release = kernel_release();
    enum trial_outcome outcome = probes ? seccomp_trial(probes) : TRIAL_NOT_MADE;
    if (outcome == TRIAL_SURVIVED || (outcome == TRIAL_NOT_MADE && !was_released_deadly(release)))
        return true;
    return fail(error,
                "it runs under seccomp, where on Linux %s a return probe %s kill it; upgrade to "
                "6.12.14, 6.13.3 or later, or run it without a filter (Docker: --security-opt "
                "seccomp=unconfined)",
                release, outcome == TRIAL_KILLED ? "would" : "may");
}
