/* Copying the registers and stack of a live thread, which is stopped for that moment alone. */
#pragma once

#include "bpf/events.h"
#include "user/process/thread_list.h"

/* Returns NULL, or why it could not. */
const char *sample_take(const struct live_thread *thread, struct thread_copy *copy);
