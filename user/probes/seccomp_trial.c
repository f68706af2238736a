#include "user/probes/seccomp_trial.h"

#include "base/fd.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

static uintptr_t return_address(void)
{
    return (uintptr_t)__builtin_return_address(0);
}

/* The same each time, unless a uretprobe has replaced the address. */
__attribute__((noinline)) static uintptr_t call_probed_function(void)
{
    uintptr_t (*volatile function)(void) = return_address;
    volatile uintptr_t address = function();
    return address;
}

/* The first object is the program. */
static int find_offset(struct dl_phdr_info *program, G_GNUC_UNUSED size_t size, void *offset)
{
    uintptr_t address = (uintptr_t)return_address - program->dlpi_addr;
    for (size_t i = 0; i < program->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &program->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_filesz)
            *(uint64_t *)offset = address - segment->p_vaddr + segment->p_offset;
    }
    return 1;
}

static bool install_filter(void)
{
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_read, 3, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_write, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    /* A core dump would hold a copy of the recorder's memory. */
    return prctl(PR_SET_DUMPABLE, 0L) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 &&
           prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER,
                 &(struct sock_fprog){G_N_ELEMENTS(code), code}) == 0;
}

/* Once it is probed, it says whether it has a filter, and then whether the probe fired. */
static void be_child(int socket)
{
    uintptr_t unprobed = call_probed_function();
    bool answer = true;
    syscall(SYS_write, socket, &answer, 1);
    if (syscall(SYS_read, socket, &answer, 1) == 1) {
        answer = install_filter();
        syscall(SYS_write, socket, &answer, 1);
        answer = call_probed_function() != unprobed;
        syscall(SYS_write, socket, &answer, 1);
    }
    syscall(SYS_exit_group, EXIT_SUCCESS);
}

static bool receive(int socket, bool *answer)
{
    return TEMP_FAILURE_RETRY(read(socket, answer, 1)) == 1;
}

static enum trial_outcome probe_child(const struct probes *probes, pid_t child, int socket,
                                      GPtrArray *links)
{
    auto_close int program = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    struct probe_point point = {0};
    dl_iterate_phdr(find_offset, &point.offset);
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof point);
    g_array_append_val(points, point);
    bool ready, filtered, fired;
    if (!receive(socket, &ready) ||
        !probes_attach(probes, PROBE_STUB_RETURN, child, program, points, links, NULL) ||
        send(socket, &ready, 1, MSG_NOSIGNAL) != 1 || !receive(socket, &filtered) || !filtered)
        return TRIAL_NOT_MADE;
    return !receive(socket, &fired) ? TRIAL_KILLED : fired ? TRIAL_SURVIVED : TRIAL_NOT_MADE;
}

enum trial_outcome seccomp_trial(const struct probes *probes)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return TRIAL_NOT_MADE;
    pid_t child = fork();
    close(ends[child != 0]);
    if (child == 0)
        be_child(ends[1]);
    GPtrArray *links = g_ptr_array_new();
    enum trial_outcome outcome =
        child > 0 ? probe_child(probes, child, ends[0], links) : TRIAL_NOT_MADE;
    close(ends[0]);
    if (child > 0)
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    probes_detach(probes, links);
    return outcome;
}
