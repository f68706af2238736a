/* Reading one event of the agent's files, with or without the details that oplog adds. */
#pragma once

#include "reports/analyzer/json_array.h"

struct array_details {
    const struct dtype *dtype; /* NULL if not known */
    struct layout layout;      /* its rank and shape */
    enum missing missing;
    bool unread;
};

struct event {
    struct op *op;                /* with no thread, stack or arrays */
    GPtrArray *arrays[SIDES];     /* of struct json_array */
    GString *frames;              /* one a line */
    bool has_details;             /* if not, the rest is empty */
    GArray *array_details[SIDES]; /* of struct array_details */
    int64_t stream, site;
    const char *thread_name;
};

/* Reads the object that has just opened. The op is named `name` unless the event says otherwise. */
struct event *event_read(struct tokens *tokens, const char *name, bool with_details);
void event_free(struct event *event);
typedef struct event Event;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Event, event_free)

/* Never NULL. */
const struct array_details *event_array_details(const struct event *event, enum side side,
                                                guint position);
