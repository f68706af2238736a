#include "replay/worker/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* clang-format off */
static const unsigned allowed_calls[] = {
    SYS_read, SYS_pread64, SYS_write, SYS_writev, SYS_lseek, SYS_close, SYS_fstat, SYS_newfstatat,
    SYS_statx, SYS_getdents64, SYS_readlink, SYS_getcwd, SYS_recvfrom, SYS_sendto, SYS_poll,
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_mbind,
    SYS_futex, SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity, SYS_getcpu,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_restart_syscall,
    SYS_clock_gettime, SYS_gettimeofday, SYS_nanosleep, SYS_clock_nanosleep,
    SYS_getpid, SYS_gettid, SYS_getrandom, SYS_sysinfo, SYS_uname, SYS_exit, SYS_exit_group,
};
/* clang-format on */

#define ADD(program, ...)                                                                          \
    g_array_append_vals(program, (struct sock_filter[]){__VA_ARGS__},                              \
                        sizeof((struct sock_filter[]){__VA_ARGS__}) / sizeof(struct sock_filter))
#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define UNLESS(value, skipped) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, skipped)
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
/* At this error the C library goes on to an older call, as from clone3 to clone. */
#define REFUSE BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS)

/* Allows a call whose argument, in the bits of a mask, has a value. */
static void allow_if(GArray *program, unsigned call, unsigned argument, unsigned mask,
                     unsigned value)
{
    ADD(program, UNLESS(call, 5), LOAD(args[argument]), BPF_STMT(BPF_ALU | BPF_AND | BPF_K, mask),
        UNLESS(value, 1), ALLOW, REFUSE);
}

static bool filter_calls(void)
{
    g_autoptr(GArray) program = g_array_new(FALSE, FALSE, sizeof(struct sock_filter));
    ADD(program, LOAD(arch), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AUDIT_ARCH_X86_64, 1, 0), REFUSE,
        LOAD(nr));
    for (size_t i = 0; i < G_N_ELEMENTS(allowed_calls); i++)
        ADD(program, UNLESS(allowed_calls[i], 1), ALLOW);
    allow_if(program, SYS_openat, 2, O_ACCMODE | O_CREAT | O_TRUNC, O_RDONLY);
    allow_if(program, SYS_clone, 0, CLONE_THREAD, CLONE_THREAD);
    allow_if(program, SYS_tgkill, 0, ~0U, getpid());
    ADD(program, REFUSE);
    struct sock_fprog filter = {program->len, (struct sock_filter *)program->data};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

static bool lower_limit(int resource, rlim_t most)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 &&
           setrlimit(resource,
                     &(struct rlimit){MIN(most, limit.rlim_cur), MIN(most, limit.rlim_cur)}) == 0;
}

bool sandbox_enter(gint64 memory_bytes, GError **error)
{
    return (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && prctl(PR_SET_DUMPABLE, 0) == 0 &&
            lower_limit(RLIMIT_DATA, memory_bytes) && filter_calls()) ||
           fail_errno(error, "cannot confine the process that runs the ops");
}
