"""Usage: slow_disk.py PID THREAD_NAME SECONDS [sync]

Makes each write, or each sync, of one thread take that long, until standard input ends. To its
process this is a slow or stalled disk, and unlike a frozen file system it cannot outlive a test
that goes wrong.
"""
import ctypes
import os
import pathlib
import select
import sys

PTRACE_SYSCALL, PTRACE_SEIZE, PTRACE_INTERRUPT = 24, 0x4206, 0x4207
PTRACE_O_TRACESYSGOOD = 1  # without it, leaving during a stop would send the thread a SIGTRAP
WAIT_FOR_THREADS = 0x40000000
CALLS = {"write": ["18"], "sync": ["74", "75"]}  # pwrite64; fsync and fdatasync
STOPS_A_CALL = 2

libc = ctypes.CDLL(None, use_errno=True)


def ptrace(request, task, options=0):
    if libc.ptrace(request, int(task.name), None, ctypes.c_long(options)) != 0:
        sys.exit(f"ptrace: {os.strerror(ctypes.get_errno())}")


def main(pid, name, seconds, kind="write"):
    task, = (task for task in pathlib.Path("/proc", pid, "task").iterdir()
             if (task / "comm").read_text().strip() == name)
    ptrace(PTRACE_SEIZE, task, PTRACE_O_TRACESYSGOOD)
    ptrace(PTRACE_INTERRUPT, task)
    print("slowing", flush=True)
    while os.WIFSTOPPED(os.waitpid(int(task.name), WAIT_FOR_THREADS)[1]):
        writing = (task / "syscall").read_text().split()[0] in CALLS[kind]
        if select.select([sys.stdin], [], [], float(seconds) / STOPS_A_CALL if writing else 0)[0]:
            return
        ptrace(PTRACE_SYSCALL, task)


main(*sys.argv[1:])
