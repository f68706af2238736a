/*
 * Preloaded into oplog-bpf, it stands in for a kernel with the fault that KERNEL_FAULT names:
 *   sleepable  no sleepable program loads
 *   loop       bpf_loop is a helper that it has never heard of
 *   seccomp    a filtered process is killed after it has taken a return probe
 *   no-filter  no filter can be installed
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <linux/bpf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

enum { PR_SET_SECCOMP = 22, NO_SUCH_HELPER = 9999 };

static long (*real)(long, ...);
static const char *fault = "";
static int filtered, writes;

__attribute__((constructor)) static void start(void)
{
    real = dlsym(RTLD_NEXT, "syscall");
    if (strcmp(program_invocation_short_name, "oplog-bpf") == 0)
        fault = getenv("KERNEL_FAULT");
}

static int refuse(void)
{
    errno = EINVAL;
    return -1;
}

int prctl(int option, long a, long b, long c, long d)
{
    if (option == PR_SET_SECCOMP && strcmp(fault, "no-filter") == 0)
        return refuse();
    filtered |= option == PR_SET_SECCOMP;
    return real(SYS_prctl, option, a, b, c, d);
}

long syscall(long number, long a, long b, long c, long d, long e, long f)
{
    if (!real)
        start();
    if (number == SYS_bpf && (int)a == BPF_PROG_LOAD) {
        union bpf_attr *load = (void *)b;
        struct bpf_insn *code = (void *)load->insns;
        if (strcmp(fault, "sleepable") == 0 && load->prog_flags & BPF_F_SLEEPABLE)
            return refuse();
        for (unsigned i = 0; i < load->insn_cnt && strcmp(fault, "loop") == 0; i++)
            if (code[i].code == (BPF_JMP | BPF_CALL) && !code[i].src_reg &&
                code[i].imm == BPF_FUNC_loop)
                code[i].imm = NO_SUCH_HELPER;
    }
    /* The probe fires between two writes. The filter itself is left to do the killing. */
    if (number == SYS_write && filtered && writes++ && strcmp(fault, "seccomp") == 0)
        real(SYS_getpid);
    return real(number, a, b, c, d, e, f);
}
