/* One thread's native stack, as it was at a crash or while an op did not return. */
#pragma once

#include "store/model/run.h"

/* The numbers are not stored; the names are. */
enum snapshot_kind {
    SNAPSHOT_CRASH,
    SNAPSHOT_HANG,  /* the op had run for too long */
    SNAPSHOT_ASKED, /* the user asked what was running */
    SNAPSHOT_KINDS,
};

/* Its strings are interned. */
struct snapshot_frame {
    const char *function; /* demangled; NULL if no symbol covers it */
    const char *library;  /* NULL if it is in none */
    uint64_t address;     /* as the library's file counts, or in the process if there is none */
};

struct snapshot {
    enum snapshot_kind kind;
    int64_t process, op; /* NO_OP for a crash that could be tied to none */
    int64_t at_ns, tid;
    bool is_worker;     /* and not the op's own thread */
    const char *state;  /* "busy" or "blocked"; NULL at a crash, or if it is not known */
    const char *signal; /* "SIGSEGV"; NULL unless it is a crash */
    bool has_address;
    uint64_t address;
    const char *cut; /* why frames are missing, or NULL */
    GArray *frames;  /* of struct snapshot_frame, innermost first */
};

const char *snapshot_kind_name(enum snapshot_kind kind);

/* A copy, with no frames yet. */
struct snapshot *snapshot_new(const struct snapshot *facts);
void snapshot_free(struct snapshot *snapshot);
typedef struct snapshot Snapshot;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_free)

/* "SIGSEGV at address 0x10, on a worker thread". */
char *snapshot_signal_text(const struct snapshot *crash);

/* Where the latest look at an op's threads starts among its snapshots. It runs to their end. */
guint snapshots_latest(const GPtrArray *snapshots);
/* Its innermost function that is not of the C or C++ runtime, or NULL. */
const char *snapshot_function(const struct snapshot *snapshot);
