/* An op as an event of the ND4J Log Analyzer, the Java agent whose files oplog reads and writes. */
#pragma once

#include "store/read/reader.h"

#include <stdio.h>

/* How the agent spells what JSON has no number for. */
#define AGENT_NAN "NaN"
#define AGENT_INFINITY "∞"

#define EVENT_NO_SITE "unknown"

enum event_form {
    EVENT_IN_FOLDER,     /* with the member "oplog", for what the agent does not keep */
    EVENT_IN_ORDER,      /* just as the agent has it */
    EVENT_IN_DIFFERENCE, /* the same, but each array is JSON inside a string */
};

struct event_writer;

struct event_writer *event_writer_new(struct log_reader *reader, enum event_form form);
void event_writer_free(struct event_writer *writer);
typedef struct event_writer EventWriter;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EventWriter, event_writer_free)

/* What events are grouped by: the text of the site's line, or else its frame. Interned. */
const char *event_writer_line(struct event_writer *writer, const struct op *op);

void event_writer_write(struct event_writer *writer, FILE *file, const struct op *op);

/*
 * The same in two steps, for text that has to wait. Abridged, an event has a short mark in place of
 * its stack, which is most of it. It comes after `before`, in one piece or in many.
 */
typedef void event_taker(const GString *piece, void *context);
void event_writer_abridge(struct event_writer *writer, const char *before, const struct op *op,
                          event_taker *take, void *context);
/* Takes any number of whole pieces. */
void event_writer_expand(const struct event_writer *writer, FILE *file, const char *text,
                         size_t size);

/* How many arrays were written as null, since the log has no values of them. */
int64_t event_writer_not_kept(const struct event_writer *writer);

/* As the agent spells an element, without the quotes that JSON may need. */
void event_append_element(GString *out, const struct elements *elements, size_t index);
