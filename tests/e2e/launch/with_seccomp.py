"""Usage: with_seccomp.py COMMAND...

Runs a command under a seccomp filter that allows every system call.
"""
import ctypes
import os
import struct
import sys

PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 22, 38
SECCOMP_MODE_FILTER = 2
BPF_RET, SECCOMP_RET_ALLOW = 0x06, 0x7FFF0000


def prctl(*arguments):
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.prctl(*map(ctypes.c_ulong, arguments + (0,) * (5 - len(arguments)))) != 0:
        raise OSError(ctypes.get_errno(), "prctl")


instruction = ctypes.create_string_buffer(struct.pack("HBBI", BPF_RET, 0, 0, SECCOMP_RET_ALLOW))
program = ctypes.create_string_buffer(struct.pack("HP", 1, ctypes.addressof(instruction)))
prctl(PR_SET_NO_NEW_PRIVS, 1)
prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(program))
os.execvp(sys.argv[1], sys.argv[1:])
