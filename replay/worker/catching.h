/* Some ops throw what no entry point catches. In a JVM, JavaCPP's stub does. */
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* False if it threw. */
bool run_catching(void (*work)(void *data), void *data);

#ifdef __cplusplus
}
#endif
