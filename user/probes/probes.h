/*
 * The loaded BPF programs and their maps. Loading starts the tracepoints, which do nothing until a
 * process is followed; uprobes go on one process at a time. Any thread may call these functions.
 */
#pragma once

#include "bpf/events.h"
#include "user/probes/uprobes.h"

enum probe {
    PROBE_LIBRARIES_CHANGED,
    PROBE_LOOKUP,
    PROBE_STUB_RETURN,
    PROBE_STUB_ENTRY,
    PROBE_OP_ENTRY,
    PROBE_ERROR_CODE,
    PROBE_ERROR_MESSAGE,
    PROBE_PRINT,
    PROBE_CATCH,
    PROBE_ABORT,
    PROBE_CALL,
    PROBE_TASK,
    PROBE_REFERENCES,
    PROBE_FREES,
    PROBE_MEMORY,
    PROBES,
};

struct probes;

struct probes_options {
    struct capture capture; /* without its pid namespace, which loading fills in */
    const struct entry_spec *entries;
    size_t entry_count;
    bool classic_uprobes;
};

/* Whether this process has the capabilities that loading needs. */
bool probes_are_permitted(void);

struct probes *probes_load(const struct probes_options *options, GError **error);
/* Finishes detaching, and waits for that. */
void probes_free(struct probes *probes);

/*
 * Classic probes come off one at a time, under a kernel lock that attaching needs too. So a
 * recorder says that it is about to take its own off, and the next waits for that before it starts.
 */
void probes_announce_leaving(struct probes *probes);
bool probes_are_crowded(const struct probes *probes);

bool probes_are_classic(const struct probes *probes);

volatile struct shared *probes_shared(const struct probes *probes);
int probes_ring(const struct probes *probes, enum ring_id ring);
/* Lets the thread that holds a ticket go on. An answer is never 0. */
void probes_answer(const struct probes *probes, uint32_t ticket, uint32_t answer);

/* Whether the thread still waits: it gives up after a while. */
bool probes_is_held(const struct probes *probes, uint32_t ticket);
/* False if it had given up. */
bool probes_end_hold(const struct probes *probes, uint32_t ticket, uint32_t answer);

struct followed_process {
    pid_t pid;
    struct followed state;
};

bool probes_follow(const struct probes *probes, pid_t pid, bool threaded, GError **error);
/* Of struct followed_process: those that are alive. NULL if the kernel is short of memory. */
GArray *probes_followed(const struct probes *probes);

bool probes_add_rule(const struct probes *probes, uint64_t key, struct op_rule rule,
                     GError **error);
bool probes_add_target(const struct probes *probes, uint32_t image, const struct target *target,
                       GError **error);
/* Notes that each library load of an image now waits for the recorder. A failed hold undoes it. */
void probes_watch(const struct probes *probes, uint32_t image);
void probes_unwatch(const struct probes *probes, uint32_t image);
/* For a fork, which must keep no probe, pipe or socket alive: it can still unwatch, and answer. */
void probes_close_all_but_watched(const struct probes *probes);
bool probes_are_watching(const struct probes *probes, uint32_t image);
void probes_forget(const struct probes *probes, uint32_t image);

bool probes_attach(const struct probes *probes, enum probe probe, pid_t pid, int file,
                   const GArray *points, GPtrArray *links, GError **error);
/* Takes the links, and detaches them in the background, or if they are classic, at the end. */
void probes_detach(const struct probes *probes, GPtrArray *links);
