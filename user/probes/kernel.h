/* What the kernel's release says about probes. */
#pragma once

#include "user/process/proc.h"

#define KERNEL_BTF_PATH "/sys/kernel/btf/vmlinux"

/* As `uname -r` gives it. */
char *kernel_release(void);

/* Each fails with the cause and the remedy. */
bool kernel_is_recent(GError **error);
bool kernel_has_btf(GError **error);
/* Whether a uretprobe is safe for this process. */
bool kernel_spares(const struct proc *proc, GError **error);
