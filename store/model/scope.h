/* Where in a model an op ran, and in which test. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum phase {
    PHASE_UNKNOWN,
    PHASE_FORWARD,
    PHASE_BACKWARD,
    PHASE_UPDATER,
    PHASE_SCORE,
    PHASE_INFERENCE,
    PHASES,
};

enum { NO_LAYER = -1, NO_ITERATION = -1 };

/* Its strings are interned, and NULL if unknown. */
struct scope {
    int64_t id;
    const char *layer, *layer_type;
    const char *variable, *graph_op; /* a SameDiff op's first output, and its own name */
    int64_t layer_index;             /* or NO_LAYER */
    enum phase phase;
};

/* One run of a test method. */
struct test {
    int64_t id;
    const char *name;   /* "app.NetTest.trains"; interned */
    int64_t repetition; /* from 0: which run of that method in its JVM */
};

/* These take NULL, for no scope. */
bool scope_has_layer(const struct scope *scope);
const char *scope_variable(const struct scope *scope);

/* Without PHASE_UNKNOWN, and with NULL at the end. */
extern const char *const phase_names[PHASES];
/* "forward"; NULL for PHASE_UNKNOWN. */
const char *phase_name(enum phase phase);
/* PHASE_UNKNOWN for NULL, and for any other word. */
enum phase phase_named(const char *name);

/* By all but their ids, for hash tables. */
guint scope_hash(gconstpointer key);
gboolean scope_equal(gconstpointer first, gconstpointer second);
guint test_hash(gconstpointer key);
gboolean test_equal(gconstpointer first, gconstpointer second);
