/* Where an op was called from. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The classes of frames that a perf map cannot name. */
#define CLASS_INTERPRETED "<interpreted>"
#define CLASS_UNKNOWN "<unknown>"

enum { LINE_UNKNOWN = -1, LINE_NATIVE = -2, NO_FRAME = -1 };

/* The strings of frames come from g_intern_string(): they compare by address and are not freed. */
struct frame {
    const char *class_name;
    const char *method;
    const char *file; /* NULL if the class names none */
    int64_t line;
};

struct native_frame {
    const char *function;
    const char *library;
};

struct stack {
    int64_t id;
    GArray *frames;   /* of struct frame, innermost first */
    GArray *native;   /* of struct native_frame, innermost first */
    const char *cut;  /* why frames are missing, or NULL; interned */
    int site, caller; /* indexes into `frames`, or NO_FRAME */
};

struct stack *stack_new(void);
void stack_free(struct stack *stack);

/* By their frames, for hash tables. */
guint stack_hash(gconstpointer stack);
gboolean stack_equal(gconstpointer a, gconstpointer b);
guint frame_hash(gconstpointer frame);
gboolean frame_equal(gconstpointer a, gconstpointer b);

/* NULL if there is no such stack or frame. */
const struct frame *stack_frame(const struct stack *stack, int depth);
const struct frame *stack_site(const struct stack *stack);
const struct frame *stack_caller(const struct stack *stack);
/* The one frame to show where there is room for only one: the caller, or else the site. */
const struct frame *stack_headline(const struct stack *stack);

/* Whether a library, such as DL4J, ran the op on behalf of the user's code. */
bool stack_is_in_library(const struct stack *stack);
/* Whether both come from the same lines of the user's. */
bool stack_same_call(const struct stack *a, const struct stack *b);
/* Whether `next` is at a later line of one of the library's methods that `first` is in. */
bool stack_library_goes_on(const struct stack *first, const struct stack *next);

/* Its file under the folders of its package: "app/Demo.java". */
char *frame_path(const struct frame *frame);
/* As Throwable prints it: "app.Demo.main(Demo.java:12)". */
char *frame_text(const struct frame *frame);
/* "Demo.java:12", or "app.Demo.main" if it has no line. NULL gives "unknown". */
char *frame_location(const struct frame *frame);
