/* Which frames of JUnit and TestNG run a test, and where their objects keep its name. */
#pragma once

#include "user/jvm/java.h"
#include "user/scopes/heap.h"

/* What a thread's stack says. */
struct runner {
    bool is_runner;                     /* a framework runs its tests on this thread */
    bool is_pooled;                     /* and on others at the same time */
    const struct java_frame *innermost; /* of a framework's frames, on any thread; or NULL */
    const struct java_frame *frame;     /* the one that may be running a test, or NULL */
    const char *local;                  /* of that frame */
    uint8_t row;                        /* for frameworks_read() */
};

/* `frames` holds struct java_frame. */
struct runner frameworks_find(const GArray *frames);

enum { NO_INDEX = -1 };

struct found_test {
    char *name;    /* NULL if the object stands for no single test, such as for a class */
    GString *key;  /* tells this run from the method's others, unless it is a retry */
    int64_t index; /* the framework's own count of the method's runs, or NO_INDEX */
};

/* From that local, inside heap_begin(). */
struct found_test frameworks_read(struct heap *heap, uint8_t row, uint64_t object);
void found_test_clear(struct found_test *found);
typedef struct found_test FoundTest;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FoundTest, found_test_clear)
