/* A log is untrusted, and libnd4j trusts its arguments. So the process that joins them can do
 * little. */
#pragma once

#include "base/error.h"

/*
 * From here on this process can compute, start threads and read files. It has no network, cannot
 * write a file, run a program or signal another process, and dies with its parent.
 */
bool sandbox_enter(gint64 memory_bytes, GError **error);
