/* Showing a tree of any depth, one node after another, each before its children. */
#pragma once

#include "reports/common/json.h"

#include <glib.h>
#include <stdbool.h>

struct outline {
    struct json *json; /* the text so far, or NULL when it prints */
    GString *open;     /* for each level above the next node: '|' if more of its siblings follow */
    int depth;         /* of the latest node */
    bool started;
};

struct outline outline_new(bool json);
/*
 * Starts a node, whose depth is 0 for a root. The caller then prints the rest of its line, or adds
 * its members to outline->json, where they come before "children".
 */
void outline_start(struct outline *outline, int depth, bool is_last);
/* Closes every open node, and returns the JSON. */
struct json *outline_finish(struct outline *outline);

void outline_clear(struct outline *outline);
typedef struct outline Outline;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outline, outline_clear)
