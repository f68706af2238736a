/*
 * Writing JSON as a stream of members. A tree would do for most of it, but not for an array of a
 * billion elements, nor for numbers that must keep every bit.
 *
 * The writer places all commas and brackets. A `name` is NULL for an element of an array, and for
 * the outermost value.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct json {
    GString *text;    /* that has not been flushed */
    GString *closers; /* a bracket for each open object and array, outermost first */
    bool needs_comma, needs_newline;
};

/* Members that are added with nothing open make a text for json_add_members(). */
struct json *json_new(void);
/* These have begun their outermost value. */
struct json *json_new_object(void);
struct json *json_new_array(void);
void json_free(struct json *out);
typedef struct json Json;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Json, json_free)
/* Makes it as new, and returns it. */
struct json *json_reset(struct json *out);

void json_begin_object(struct json *out, const char *name);
void json_begin_array(struct json *out, const char *name);
/* Ends the innermost of those. */
void json_end(struct json *out);

/* Starts a member, and returns the text, to which the caller appends one whole value. */
GString *json_member(struct json *out, const char *name);
/* The same, where the value is added next, with no name. */
GString *json_key(struct json *out, const char *name);
/* Puts the next member, or else the closing bracket, on a new line. */
void json_newline(struct json *out);

/* NULL gives null. */
void json_add_text(struct json *out, const char *name, const char *text);
void json_add_null(struct json *out, const char *name);
void json_add_integer(struct json *out, const char *name, int64_t number);
/* A negative number gives null: no time, no op, no status. */
void json_add_count(struct json *out, const char *name, int64_t number);
void json_add_flag(struct json *out, const char *name, bool flag);
/* The members or elements of another writer, which has nothing open. There may be none. */
void json_add_members(struct json *out, const struct json *members);

/* Moves the text so far to a file. */
void json_flush(struct json *out, FILE *file);
/* The same to standard output, if there is much of it: for long lists. */
void json_spill(struct json *out);
/* Ends all that is open, and returns the text. */
GString *json_finish(struct json *out);
/* Finishes it, as one line of standard output. */
void json_print(struct json *out);
