#include "user/probes/uprobes.h"

#include "base/fd.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <sched.h>
#include <sys/syscall.h>

/* The kernel's ABI since 6.6, which Debian 12's headers and libbpf predate. */
enum { TRACE_UPROBE_MULTI = 48, UPROBE_MULTI_RETURN = 1 };

struct multi_link_attr {
    uint32_t program, target, attach_type, link_flags;
    uint64_t path, offsets, reference_counters, cookies;
    uint32_t count, flags, pid, unused;
};

/* One or the other. */
struct link {
    int multi;
    struct bpf_link *classic;
};

static int create_multi_link(struct multi_link_attr *attr)
{
    attr->attach_type = TRACE_UPROBE_MULTI;
    return (int)syscall(SYS_bpf, BPF_LINK_CREATE, attr, sizeof *attr);
}

bool uprobes_multi_works(void)
{
    const struct bpf_insn return_zero[] = {{.code = BPF_ALU64 | BPF_MOV | BPF_K},
                                           {.code = BPF_JMP | BPF_EXIT}};
    LIBBPF_OPTS(bpf_prog_load_opts, options, .expected_attach_type = (int)TRACE_UPROBE_MULTI);
    auto_close int program = bpf_prog_load(BPF_PROG_TYPE_KPROBE, NULL, "GPL", return_zero,
                                           G_N_ELEMENTS(return_zero), &options);
    /* Neither call can succeed, since "/" is no file; what matters is how far each gets. */
    uint64_t offset = 0;
    struct multi_link_attr attr = {
        .program = program, .path = (uintptr_t) "/", .offsets = (uintptr_t)&offset, .count = 1};
    if (program < 0 || create_multi_link(&attr) >= 0 || errno != EBADF)
        return false;
    /* The change that widened the filter from one thread to its process also began this check. */
    attr.pid = -1;
    return create_multi_link(&attr) < 0 && errno == EINVAL;
}

void uprobes_prepare_multi(struct bpf_program *program)
{
    bpf_program__set_expected_attach_type(program, (int)TRACE_UPROBE_MULTI);
}

static bool keep(GPtrArray *links, struct link link)
{
    if (link.multi < 0 && !link.classic)
        return false;
    g_ptr_array_add(links, g_memdup2(&link, sizeof link));
    return true;
}

static bool attach_multi(const struct uprobes *uprobes, const char *path, GPtrArray *links)
{
    guint count = uprobes->points->len;
    g_autofree uint64_t *offsets = g_new(uint64_t, count);
    g_autofree uint64_t *cookies = g_new(uint64_t, count);
    for (guint i = 0; i < count; i++) {
        offsets[i] = g_array_index(uprobes->points, struct probe_point, i).offset;
        cookies[i] = g_array_index(uprobes->points, struct probe_point, i).cookie;
    }
    struct multi_link_attr attr = {
        .program = bpf_program__fd(uprobes->program),
        .path = (uintptr_t)path,
        .offsets = (uintptr_t)offsets,
        .cookies = (uintptr_t)cookies,
        .count = count,
        .flags = uprobes->on_return ? UPROBE_MULTI_RETURN : 0,
        .pid = uprobes->pid,
    };
    return keep(links, (struct link){.multi = create_multi_link(&attr)});
}

static bool attach_classic(const struct uprobes *uprobes, const char *path, GPtrArray *links)
{
    for (guint i = 0; i < uprobes->points->len; i++) {
        const struct probe_point *point = &g_array_index(uprobes->points, struct probe_point, i);
        LIBBPF_OPTS(bpf_uprobe_opts, options, .bpf_cookie = point->cookie,
                    .retprobe = uprobes->on_return);
        struct bpf_link *link = bpf_program__attach_uprobe_opts(uprobes->program, uprobes->pid,
                                                                path, point->offset, &options);
        if (!keep(links, (struct link){-1, link}))
            return false;
    }
    return true;
}

/*
 * Each probe goes on and comes off under one lock for the whole machine. If those who wait for it
 * must then wait for a core too, a probe takes a tenth of a second instead of microseconds.
 */
static void set_urgent(bool urgent)
{
    sched_setscheduler(0, (urgent ? SCHED_FIFO : SCHED_OTHER) | SCHED_RESET_ON_FORK,
                       &(struct sched_param){urgent ? UPROBES_PRIORITY : 0});
}

static bool attach(const struct uprobes *uprobes, GPtrArray *links, GError **error)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", uprobes->file);
    bool multi = (int)bpf_program__expected_attach_type(uprobes->program) == TRACE_UPROBE_MULTI;
    return uprobes->points->len == 0 ||
           (multi ? attach_multi : attach_classic)(uprobes, path, links) ||
           fail(error, "cannot attach uprobes (%s)%s", g_strerror(errno),
                !multi && (errno == EACCES || errno == EPERM) ? "; classic ones need root" : "");
}

bool uprobes_attach(const struct uprobes *uprobes, GPtrArray *links, GError **error)
{
    set_urgent(true);
    bool attached = attach(uprobes, links, error);
    set_urgent(false);
    return attached;
}

void uprobes_detach(gpointer data)
{
    struct link *link = data;
    set_urgent(true);
    fd_clear(&link->multi);
    bpf_link__destroy(link->classic);
    set_urgent(false);
    g_free(link);
}
