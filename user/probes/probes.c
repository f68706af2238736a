#include "user/probes/probes.h"

#include "base/fd.h"
#include "bpf/oplog.skel.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Whoever can open it can make recordings wait, so only root can. */
#define BEACON_PATH "/run/oplog-bpf.lock"

enum { DETACHING_THREADS = 32 };

struct probes {
    struct oplog_bpf *bpf;
    struct bpf_program *programs[PROBES];
    GThreadPool *detachers;
    bool classic;
    GAsyncQueue *leftovers; /* classic links */
    int beacon;             /* a file that all recorders see, locked while leaving */
};

static bool has_capability(int capability)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {0};
    syscall(SYS_capget, &header, sets);
    return sets[CAP_TO_INDEX(capability)].effective & CAP_TO_MASK(capability);
}

bool probes_are_permitted(void)
{
    return has_capability(CAP_SYS_ADMIN) ||
           (has_capability(CAP_BPF) && has_capability(CAP_PERFMON));
}

G_GNUC_PRINTF(2, 0)
static int print_libbpf(enum libbpf_print_level level, const char *format, va_list args)
{
    return level == LIBBPF_WARN ? vfprintf(stderr, format, args) : 0;
}

static void detach(gpointer link, G_GNUC_UNUSED gpointer unused)
{
    uprobes_detach(link);
}

static bool configure(struct probes *probes, const struct probes_options *options, GError **error)
{
    struct oplog_bpf *bpf = probes->bpf;
    struct stat pid_namespace;
    if (stat("/proc/self/ns/pid", &pid_namespace) != 0)
        return fail_errno(error, "/proc must be mounted, and show this process");
    bpf->rodata->capture = options->capture;
    bpf->rodata->capture.pid_namespace = pid_namespace.st_ino;
    g_assert(options->entry_count <= MAX_ENTRIES);
    memcpy(bpf->rodata->entries, options->entries, options->entry_count * sizeof *options->entries);

    struct bpf_program **programs = probes->programs;
    programs[PROBE_LIBRARIES_CHANGED] = bpf->progs.on_libraries_changed;
    programs[PROBE_LOOKUP] = bpf->progs.on_lookup;
    programs[PROBE_STUB_RETURN] = bpf->progs.on_stub_return;
    programs[PROBE_STUB_ENTRY] = bpf->progs.on_stub_entry;
    programs[PROBE_OP_ENTRY] = bpf->progs.on_op_entry;
    programs[PROBE_ERROR_CODE] = bpf->progs.on_error_code;
    programs[PROBE_ERROR_MESSAGE] = bpf->progs.on_error_message;
    programs[PROBE_PRINT] = bpf->progs.on_print;
    programs[PROBE_ABORT] = bpf->progs.on_stub_return;
    programs[PROBE_CATCH] = bpf->progs.on_catch;
    programs[PROBE_CALL] = bpf->progs.on_call;
    programs[PROBE_TASK] = bpf->progs.on_task;
    programs[PROBE_REFERENCES] = programs[PROBE_FREES] = bpf->progs.on_frees;
    programs[PROBE_MEMORY] = bpf->progs.on_memory;
    bpf_program__set_autoload(bpf->progs.on_memory, options->capture.follow_memory);
    bpf_program__set_autoload(bpf->progs.on_call, options->capture.trace_calls);
    bpf_program__set_autoload(bpf->progs.on_task, options->capture.trace_calls);
    if (!options->capture.trace_calls)
        bpf_map__set_max_entries(bpf->maps.tasks, 1);
    probes->classic = options->classic_uprobes || !uprobes_multi_works();
    if (!probes->classic)
        for (enum probe probe = 0; probe < PROBES; probe++)
            uprobes_prepare_multi(programs[probe]);
    return true;
}

static bool load(struct probes *probes, const struct probes_options *options, GError **error)
{
    libbpf_set_print(getenv("OPLOG_DEBUG") ? print_libbpf : NULL);
    probes->bpf = oplog_bpf__open();
    if (!probes->bpf)
        return fail_errno(error, "cannot open the BPF programs");
    if (!configure(probes, options, error))
        return false;
    if (oplog_bpf__load(probes->bpf) == 0 && oplog_bpf__attach(probes->bpf) == 0)
        return true;
    return fail(error, "the kernel refused the probes (%s); %s", g_strerror(errno),
                errno == EPERM
                    ? "in a container, run it with --privileged"
                    : "oplog-bpf --check may say why, and OPLOG_DEBUG=1 shows its reasons");
}

struct probes *probes_load(const struct probes_options *options, GError **error)
{
    struct probes *probes = g_new0(struct probes, 1);
    probes->detachers = g_thread_pool_new(detach, NULL, DETACHING_THREADS, FALSE, NULL);
    probes->leftovers = g_async_queue_new();
    probes->beacon = -1;
    if (!load(probes, options, error))
        g_clear_pointer(&probes, probes_free);
    else if (probes->classic)
        probes->beacon = open(BEACON_PATH, O_RDONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    return probes;
}

void probes_free(struct probes *probes)
{
    for (gpointer link; (link = g_async_queue_try_pop(probes->leftovers));)
        g_thread_pool_push(probes->detachers, link, NULL);
    g_thread_pool_free(probes->detachers, FALSE, TRUE);
    g_async_queue_unref(probes->leftovers);
    fd_clear(&probes->beacon);
    oplog_bpf__destroy(probes->bpf);
    g_free(probes);
}

void probes_announce_leaving(struct probes *probes)
{
    if (probes->classic)
        flock(probes->beacon, LOCK_SH | LOCK_NB);
}

bool probes_are_crowded(const struct probes *probes)
{
    bool crowded =
        probes->classic && flock(probes->beacon, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    flock(probes->beacon, LOCK_UN);
    return crowded;
}

bool probes_are_classic(const struct probes *probes)
{
    return probes->classic;
}

volatile struct shared *probes_shared(const struct probes *probes)
{
    return &probes->bpf->bss->shared;
}

int probes_ring(const struct probes *probes, enum ring_id ring)
{
    return bpf_map__fd(ring == RING_EVENTS ? probes->bpf->maps.events : probes->bpf->maps.requests);
}

void probes_answer(const struct probes *probes, uint32_t ticket, uint32_t answer)
{
    __atomic_store_n(&probes_shared(probes)->answers[ticket % HOLD_SLOTS],
                     (uint64_t)ticket << 32 | answer, __ATOMIC_RELEASE);
}

bool probes_is_held(const struct probes *probes, uint32_t ticket)
{
    return probes_shared(probes)->answers[ticket % HOLD_SLOTS] == ticket;
}

bool probes_end_hold(const struct probes *probes, uint32_t ticket, uint32_t answer)
{
    return __sync_bool_compare_and_swap(&probes_shared(probes)->answers[ticket % HOLD_SLOTS],
                                        ticket, (uint64_t)ticket << 32 | answer);
}

static bool update(struct bpf_map *map, const void *key, const void *value, GError **error)
{
    return bpf_map_update_elem(bpf_map__fd(map), key, value, BPF_ANY) == 0 ||
           fail_errno(error, "cannot add to the probes' table of %s", bpf_map__name(map));
}

bool probes_follow(const struct probes *probes, pid_t pid, bool threaded, GError **error)
{
    struct followed state = {
        __atomic_add_fetch(&probes_shared(probes)->last_image, 1, __ATOMIC_RELAXED),
        .threaded_ns = threaded ? g_get_monotonic_time() * 1000 : 0};
    return update(probes->bpf->maps.followed, &pid, &state, error);
}

GArray *probes_followed(const struct probes *probes)
{
    /* Unlike stepping from key to key, a batch is not thrown off by processes that come and go. */
    const struct bpf_map *map = probes->bpf->maps.followed;
    uint32_t count = bpf_map__max_entries(map), position;
    g_autofree pid_t *pids = g_new(pid_t, count);
    g_autofree struct followed *states = g_new(struct followed, count);
    if (bpf_map_lookup_batch(bpf_map__fd(map), NULL, &position, pids, states, &count, NULL) != 0 &&
        errno != ENOENT)
        return NULL;
    GArray *processes = g_array_new(FALSE, FALSE, sizeof(struct followed_process));
    for (uint32_t i = 0; i < count; i++)
        g_array_append_vals(processes, &(struct followed_process){pids[i], states[i]}, 1);
    return processes;
}

bool probes_add_rule(const struct probes *probes, uint64_t key, struct op_rule rule, GError **error)
{
    /* Replacing a rule could hand its memory to another while a probe still reads it. */
    struct op_rule known;
    return bpf_map_lookup_elem(bpf_map__fd(probes->bpf->maps.op_rules), &key, &known) == 0 ||
           update(probes->bpf->maps.op_rules, &key, &rule, error);
}

bool probes_add_target(const struct probes *probes, uint32_t image, const struct target *target,
                       GError **error)
{
    return update(probes->bpf->maps.targets, &image, target, error);
}

void probes_watch(const struct probes *probes, uint32_t image)
{
    update(probes->bpf->maps.watched, &image, &image, NULL);
}

void probes_unwatch(const struct probes *probes, uint32_t image)
{
    bpf_map_delete_elem(bpf_map__fd(probes->bpf->maps.watched), &image);
}

void probes_close_all_but_watched(const struct probes *probes)
{
    int watched = bpf_map__fd(probes->bpf->maps.watched);
    close_range(0, watched - 1, 0);
    close_range(watched + 1, ~0U, 0);
}

bool probes_are_watching(const struct probes *probes, uint32_t image)
{
    uint32_t value;
    return bpf_map_lookup_elem(bpf_map__fd(probes->bpf->maps.watched), &image, &value) == 0;
}

void probes_forget(const struct probes *probes, uint32_t image)
{
    probes_unwatch(probes, image);
    bpf_map_delete_elem(bpf_map__fd(probes->bpf->maps.targets), &image);
}

bool probes_attach(const struct probes *probes, enum probe probe, pid_t pid, int file,
                   const GArray *points, GPtrArray *links, GError **error)
{
    bool on_return = probe == PROBE_STUB_RETURN || probe == PROBE_REFERENCES;
    struct uprobes uprobes = {probes->programs[probe], on_return, pid, file, points};
    return uprobes_attach(&uprobes, links, error);
}

void probes_detach(const struct probes *probes, GPtrArray *links)
{
    for (guint i = 0; i < links->len; i++)
        if (probes->classic)
            g_async_queue_push(probes->leftovers, links->pdata[i]);
        else
            g_thread_pool_push(probes->detachers, links->pdata[i], NULL);
    g_ptr_array_unref(links);
}
