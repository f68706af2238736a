#include "user/probes/kernel.h"

#include <linux/seccomp.h>

#define VERSION(major, minor, patch) ((major) << 24 | (minor) << 16 | (patch))

/* In these a uretprobe makes a new system call, for which an older seccomp filter kills. */
static const struct {
    long first, last;
} deadly_under_seccomp[] = {
    {VERSION(6, 11, 0), VERSION(6, 12, 13)},
    {VERSION(6, 13, 0), VERSION(6, 13, 2)},
};

char *kernel_release(void)
{
    char *release;
    return g_file_get_contents("/proc/sys/kernel/osrelease", &release, NULL, NULL)
               ? g_strchomp(release)
               : g_strdup("unknown");
}

static long version_of(char *release)
{
    long parts[3] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(parts) && (i == 0 || *release++ == '.'); i++)
        parts[i] = strtol(release, &release, 10);
    return VERSION(parts[0], parts[1], parts[2]);
}

bool kernel_is_recent(GError **error)
{
    g_autofree char *release = kernel_release();
    return version_of(release) >= VERSION(6, 1, 0) ||
           fail(error, "Linux %s is too old; boot 6.1 or later", release);
}

bool kernel_has_btf(GError **error)
{
    g_autofree char *types = NULL;
    gsize size = 0;
    g_file_get_contents(KERNEL_BTF_PATH, &types, &size, NULL);
    return size || fail(error, "there is nothing in " KERNEL_BTF_PATH "; boot a kernel built with "
                               "CONFIG_DEBUG_INFO_BTF, as Debian's and Ubuntu's are");
}

bool kernel_spares(const struct proc *proc, GError **error)
{
    g_autofree char *release = kernel_release();
    long version = version_of(release);
    for (size_t i = 0; i < G_N_ELEMENTS(deadly_under_seccomp); i++)
        if (version >= deadly_under_seccomp[i].first && version <= deadly_under_seccomp[i].last &&
            proc_status(proc, "Seccomp") != SECCOMP_MODE_DISABLED)
            return fail(error,
                        "it runs under seccomp, where on Linux %s a return probe would kill it; "
                        "upgrade to 6.12.14, 6.13.3 or later, or run it without a filter (Docker: "
                        "--security-opt seccomp=unconfined)",
                        release);
    return true;
}
