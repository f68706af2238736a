/* What the running kernel can do. Vendors backport, so that is tried and not told from its number.
 */
#pragma once

#include "user/probes/probes.h"
#include "user/process/proc.h"

#define KERNEL_BTF_PATH "/sys/kernel/btf/vmlinux"

/* As `uname -r` gives it. */
char *kernel_release(void);

/* Whether this process may load BPF programs. If not, nothing is found lacking. */
bool kernel_can_be_tried(void);

/* Each fails with the cause and the remedy. */
bool kernel_has_features(GError **error);
bool kernel_has_btf(GError **error);
/* Whether a uretprobe is safe for this process. `probes` is NULL if they did not load. */
bool kernel_spares(const struct probes *probes, const struct proc *proc, GError **error);
