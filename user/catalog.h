/*
 * What the recorder's other threads learn, on its way to the one that writes the log: processes,
 * stacks, scopes, op names, settings and losses. Any thread may use it, and none waits for the
 * disk.
 *
 * Something is added here before the probes are told of it, so whatever an event names is known.
 */
#pragma once

#include "bpf/events.h"
#include "store/write/writer.h"
#include "user/crashes/libraries.h"
#include "user/messages.h"

struct catalog;

/* The prefixes are those that are never an op's site. */
struct catalog *catalog_new(const char *const *skipped_prefixes, struct messages *messages);
void catalog_free(struct catalog *catalog);
/* Before any stack is added: the class prefixes of the user's own code, or NULL. */
void catalog_set_packages(struct catalog *catalog, const char *const *packages);

/* The id of a process is its image number. */
void catalog_add_process(struct catalog *catalog, const struct process *process);
const struct process *catalog_process(struct catalog *catalog, uint32_t id);
/* Whether there are processes, and all are Spark's executors. */
bool catalog_has_only_executors(struct catalog *catalog);
struct libraries *catalog_libraries(const struct catalog *catalog);

/* Takes the stack, and returns the id of the first that had the same frames. */
uint32_t catalog_add_stack(struct catalog *catalog, struct stack *stack);
/* Takes a stack with better names, for the log to hold under the id of an earlier one. */
void catalog_rename_stack(struct catalog *catalog, uint32_t id, struct stack *stack);
const struct stack *catalog_stack(struct catalog *catalog, uint32_t id);

/* Returns the number, from 1, of the first scope that was equal to it. */
uint32_t catalog_add_scope(struct catalog *catalog, const struct scope *scope);
const struct scope *catalog_scope(struct catalog *catalog, uint32_t number);
/* Keeps the scope of a thread's running op, which its thread will not send if it crashes or hangs.
 */
void catalog_note_op_scope(struct catalog *catalog, uint32_t thread, uint64_t op,
                           struct op_scope scope);
bool catalog_op_scope(struct catalog *catalog, uint32_t thread, uint64_t op,
                      struct op_scope *scope);
/* The same for tests, each of which is added once. Number 0 is none. */
uint32_t catalog_add_test(struct catalog *catalog, const struct test *test);
const struct test *catalog_test(struct catalog *catalog, uint64_t number);
void catalog_note_op_test(struct catalog *catalog, uint32_t thread, uint64_t op, uint32_t number);
uint32_t catalog_op_test(struct catalog *catalog, uint32_t thread, uint64_t op);
void catalog_forget_thread(struct catalog *catalog, uint32_t thread);

/* That of an op whose thread has sent its end without it. */
struct late_scope {
    uint32_t thread;
    uint64_t op;
    struct op_scope scope;
    uint32_t test; /* 0 if it has none, or was sent */
};

void catalog_add_late_scope(struct catalog *catalog, const struct late_scope *late);
/* The oldest, for g_free(); or NULL. */
struct late_scope *catalog_take_late_scope(struct catalog *catalog);

void catalog_add_parameter(struct catalog *catalog, const struct parameter *parameter);

void catalog_add_op_name(struct catalog *catalog, uint64_t key, const char *name);
/* Interned, or NULL. */
const char *catalog_op_name(struct catalog *catalog, uint64_t key);

void catalog_add_setting(struct catalog *catalog, int64_t process, const char *name,
                         const char *format, ...) G_GNUC_PRINTF(4, 5);
/* Says the message at once, and stores it as the loss of a process's ops, or of all its stacks. */
void catalog_add_loss(struct catalog *catalog, const char *kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Writes what was added since the last call. */
void catalog_flush(struct catalog *catalog, struct log_writer *writer);
