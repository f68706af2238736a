/*
 * The causes that a user has accepted: a key file with a group for each entry. An entry names ops
 * and methods, never ids or lines, so that it outlives edits.
 */
#pragma once

#include "analysis/compare/causes.h"

/* An entry's keys, besides "kind" and "bound". Each has a list of globs. */
enum accept_key {
    ACCEPT_OP,
    ACCEPT_ARGUMENT,
    ACCEPT_METHOD,
    ACCEPT_CALLER,
    ACCEPT_CALL,
    ACCEPT_VARIABLE,
    ACCEPT_LAYER,
    ACCEPT_PHASE,
    ACCEPT_TEST,
    ACCEPT_KEYS
};

const char *accept_key_name(enum accept_key key);
/* What a culprit has for a key, or NULL. */
char *accept_key_value(enum accept_key key, const struct culprit *culprit);

struct accept_entry {
    char *title;
    int line;
    enum finding_kind kind;
    GStrv globs[ACCEPT_KEYS]; /* NULL for any */
    double bound;

    bool has_matched;
    double excess; /* the largest error past its bound, of a cause that it names; or 0 */
};

struct accept_file {
    char *path, *text;
    GArray *entries;
};

struct accept_file *accept_file_read(const char *path, GError **error);
void accept_file_free(struct accept_file *file);
typedef struct accept_file AcceptFile;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AcceptFile, accept_file_free)

/* Whether entries name all that the cause blames. Notes that in those entries. */
bool accept_file_accepts(struct accept_file *file, const struct cause *cause);
