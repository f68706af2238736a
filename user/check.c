#include "user/check.h"

#include "base/cli.h"
#include "base/text.h"
#include "user/jvm/hotspot.h"
#include "user/libnd4j/instrument.h"
#include "user/libnd4j/release.h"
#include "user/loading.h"
#include "user/probes/kernel.h"

#include <stdio.h>
#include <unistd.h>

struct check {
    const struct options *options;
    const GError *denial;
    struct proc proc;
    GPtrArray *mappings;
    struct probes *probes;
};

/* Each returns what it found, or NULL with the cause and the remedy. */

static char *check_kernel(G_GNUC_UNUSED struct check *check, GError **error)
{
    if (!kernel_has_features(error))
        return NULL;
    g_autofree char *release = kernel_release();
    return g_strdup_printf("%s, %s", release,
                           kernel_can_be_tried() ? "with the features that the probes use"
                                                 : "whose features take privilege to try");
}

static char *check_btf(G_GNUC_UNUSED struct check *check, GError **error)
{
    return kernel_has_btf(error) ? g_strdup("the kernel describes its types") : NULL;
}

static char *check_privileges(struct check *check, GError **error)
{
    if (!check->denial)
        return g_strdup(geteuid() == 0 ? "root" : "capabilities");
    error_set(error, "%s", check->denial->message);
    return NULL;
}

/* A classic uprobe needs more privilege than loading does, so one is put where it never fires. */
static char *check_probes(struct check *check, GError **error)
{
    g_autoptr(GArray) entries = entries_new();
    struct probes *probes = check->probes = loading_probes(check->options, entries, error);
    if (!probes)
        return NULL;
    g_autoptr(GArray) points = g_array_new(FALSE, TRUE, sizeof(struct probe_point));
    GPtrArray *links = g_ptr_array_new();
    struct proc self;
    bool attached = false, classic = probes_are_classic(probes);
    if (proc_open(&self, getpid(), error)) {
        g_autoptr(GPtrArray) mappings = proc_mappings(&self, error);
        g_autoptr(Library) libc =
            mappings ? library_find(&self, mappings, "libc[.-]*so*", error) : NULL;
        const struct symbol *unused = libc ? library_symbol(libc, "abort") : NULL;
        g_array_append_vals(points, &(struct probe_point){.offset = unused ? unused->offset : 0},
                            1);
        attached =
            libc && probes_attach(probes, PROBE_CATCH, self.pid, libc->file, points, links, error);
        proc_close(&self);
    }
    probes_detach(probes, links);
    if (!attached)
        return NULL;
    return g_strdup(classic ? "they load, and attach one by one"
                            : "they load, and attach with uprobe_multi");
}

static char *check_process(struct check *check, GError **error)
{
    if (!proc_open(&check->proc, check->options->pid, error) ||
        !(check->mappings = proc_mappings(&check->proc, error)) ||
        !kernel_spares(check->probes, &check->proc, error))
        return NULL;
    return g_strdup_printf("pid %d can be read and probed", check->proc.pid);
}

static char *check_jvm(struct check *check, GError **error)
{
    struct hotspot hotspot;
    g_autoptr(GError) cause = NULL;
    if (!mappings_find(check->mappings, "libjvm.so"))
        error_set(error, "this is no JVM; jps lists the running ones");
    else if (!hotspot_read(&hotspot, &check->proc, check->mappings, NULL, &cause))
        error_set(error, "%s; use JDK 8, 11, 17, 21, or 23 to 25, or have it write a perf map",
                  cause->message);
    else
        return g_strdup_printf("%s, with exact stacks%s", hotspot.version,
                               hotspot.abi.unloaded_classes ? "" : " unless it unloads classes");
    return NULL;
}

static char *check_libnd4j(struct check *check, GError **error)
{
    if (!mappings_find(check->mappings, LIBND4J_GLOB)) {
        error_set(error,
                  "it is not loaded; oplog-bpf -p waits for it, if the program uses ND4J later");
        return NULL;
    }
    struct release release;
    g_autoptr(Library) library = library_find(&check->proc, check->mappings, LIBND4J_GLOB, error);
    if (!library || !release_identify(library, &release, error))
        return NULL;
    return g_strdup_printf("%s, %s build", release.name, release.build);
}

static const struct {
    const char *topic;
    char *(*run)(struct check *check, GError **error);
    bool of_process;
    bool needed; /* by the checks after it */
} checks[] = {
    {.topic = "kernel", .run = check_kernel},
    {.topic = "btf", .run = check_btf},
    {"privileges", check_privileges, .needed = true},
    {.topic = "probes", .run = check_probes},
    {"process", check_process, .of_process = true, .needed = true},
    {"jvm", check_jvm, .of_process = true},
    {"libnd4j", check_libnd4j, .of_process = true},
};

int check_run(const struct options *options, const GError *denial)
{
    struct check check = {.options = options, .denial = denial, .proc = {.folder = -1}};
    int status = EXIT_SUCCESS;
    for (size_t i = 0; i < G_N_ELEMENTS(checks) && (options->pid || !checks[i].of_process); i++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *found = checks[i].run(&check, &error);
        g_autofree char *text = text_for_terminal(found ?: error->message);
        printf("%-6s %-10s %s\n", found ? "ok" : "FAILED", checks[i].topic, text);
        status = found ? status : EXIT_FAILURE;
        if (!found && checks[i].needed)
            break;
    }
    g_clear_pointer(&check.mappings, g_ptr_array_unref);
    g_clear_pointer(&check.probes, probes_free);
    proc_close(&check.proc);
    g_autoptr(GError) error = NULL;
    return cli_flush(&error) ? status : cli_fail(error);
}
