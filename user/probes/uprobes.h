/* Putting a BPF program on many addresses of one file, for one process, on any kernel. */
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <sys/types.h>

struct bpf_program;

/* The real-time priority that a thread takes, if it may, while it attaches or detaches. */
enum { UPROBES_PRIORITY = 1 };

struct probe_point {
    uint64_t offset; /* in the file */
    uint64_t cookie;
    const char *method; /* interned: the Java method for which alone it is needed, or NULL */
};

/* Whether the kernel has uprobe_multi, with a pid filter that covers a whole process. */
bool uprobes_multi_works(void);
/* Before loading: a program made for uprobe_multi cannot be attached in the classic way. */
void uprobes_prepare_multi(struct bpf_program *program);

struct uprobes {
    const struct bpf_program *program;
    bool on_return;
    pid_t pid;
    int file;
    const GArray *points; /* of struct probe_point */
};

/* Adds to `links` what keeps the probes in place, also after a failure half way. */
bool uprobes_attach(const struct uprobes *uprobes, GPtrArray *links, GError **error);
/* Takes tens of milliseconds, mostly of waiting: call it for many links at once. */
void uprobes_detach(gpointer data);
