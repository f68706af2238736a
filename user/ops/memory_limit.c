#include "user/ops/memory_limit.h"

#include <glib.h>
#include <string.h>

#define AVAILABLE "MemAvailable:"

enum { BYTES_NOT_WORTH_ASKING = 16 << 20 };

bool memory_limit_allows(uint64_t bytes)
{
    g_autofree char *info = NULL;
    if (bytes <= BYTES_NOT_WORTH_ASKING || !g_file_get_contents("/proc/meminfo", &info, NULL, NULL))
        return true;
    const char *line = strstr(info, AVAILABLE);
    return !line || bytes / 1024 <= strtoull(line + strlen(AVAILABLE), NULL, 10) / 2;
}
