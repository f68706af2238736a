/*
 * From Linux 6.11 on a uretprobe makes a system call, which some kernels let a seccomp filter kill
 * for. This finds out on a child of our own, which ends before the function returns.
 */
#pragma once

#include "user/probes/probes.h"

enum trial_outcome { TRIAL_NOT_MADE, TRIAL_SURVIVED, TRIAL_KILLED };

enum trial_outcome seccomp_trial(const struct probes *probes);
