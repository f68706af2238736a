/* A child process that runs ops on one libnd4j. Whatever an op does to it, the next gets a new one.
 */
#pragma once

#include "replay/libraries.h"
#include "replay/request.h"

struct worker;

/* It starts when it is first needed. The library must outlast it. */
struct worker *worker_new(struct native_library *library, int threads, int64_t memory_limit);
void worker_free(struct worker *worker);

/* Makes sure that it runs and has loaded its library, whose release is known from then on. */
bool worker_start(struct worker *worker, GError **error);

/* The shared memory, with at least that many bytes; or NULL. It may have moved. */
uint8_t *worker_memory(struct worker *worker, int64_t bytes);

/* Runs the request that is in that memory. It must have been started. */
struct reply worker_run(struct worker *worker, int64_t timeout_ns);
