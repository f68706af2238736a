/*
 * The logs that the shell has loaded. None stays open between commands: each command sees a log as
 * it is by then, and an idle shell is never in a recorder's way.
 */
#pragma once

#include "reports/shell/aot/open_cache.h"
#include "reports/shell/live/live.h"
#include "reports/shell/log_cache.h"

struct log {
    char *path;
    struct log_cache *log_cache;
    struct log_set *log_set; /* if it is a folder, as that was last merged */
    struct open_cache *aot;  /* if it is the files of an AOT cache, of which `path` is the first */
    bool is_too_slow;        /* the user did not wait for its status line */
};

struct session {
    GPtrArray *logs;     /* of struct log, in the order of their loading */
    struct log *current; /* NULL if there are none */
    struct live *live;
    bool json; /* every command prints JSON */
    bool ended;
};

struct session *session_new(void);
void session_free(struct session *session);
typedef struct session Session;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

/* With a first "~/" as the user's home. */
char *session_expand_path(const char *path);

/*
 * Makes it the current log. One that is loaded already keeps its place. A file of an AOT cache
 * joins the latest cache, unless that has one of its kind. A second production log shares the other
 * files.
 */
bool session_load(struct session *session, const char *typed, GError **error);
/* The length of a first word that names a kind of such files, as in aotCache=FILE; or 0. */
size_t session_kind_length(const char *word);
/* By its path, or by its number from 1. */
struct log *session_find(const struct session *session, const char *name, GError **error);
void session_forget(struct session *session, struct log *log);

/* A reader that gives up when the command is interrupted. */
struct log_reader *log_open(struct log *log, GError **error);
