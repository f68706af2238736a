/* What is wrong in one run, as far as its log shows. */
#pragma once

#include "analysis/checks/warning.h"
#include "store/read/scan.h"

/* Ops that failed or crashed, and losses, are always found. Arrays get `time_ns`, or 0 for any. */
struct warnings warnings_find(struct log_reader *reader, int64_t time_ns);

void warnings_clear(struct warnings *warnings);
typedef struct warnings Warnings;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Warnings, warnings_clear)
