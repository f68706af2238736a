/* Text from a target or a log stays text: these make it safe for the place where it is shown. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* A copy in valid UTF-8 with every control character, newlines too, spelled as an escape. */
char *text_for_terminal(const char *text);

/* Appends a JSON string, or null. `size` is -1 for text that ends at its NUL. */
void text_append_json(GString *out, const char *text, gssize size);

/* Several times as fast as printf, which an export of a million ops feels. */
void text_append_integer(GString *out, gint64 number);

/* "1 op", "3,377 ops"; or with no noun, "3,377". */
char *text_count(gint64 count, const char *noun);

/* Whether a name matches one of the globs. If `globs` is NULL, every name does. */
bool text_matches_any(char *const *globs, const char *name);

/* As one word of a shell's, in quotes only if it needs them. */
char *text_for_shell(const char *word);

/*
 * Steps over one character of UTF-8, or else over one byte, for which it gives U+FFFD and returns
 * false. A NUL is a character: Java's strings may hold them, and GLib would take one for invalid.
 */
bool text_take_character(const char **text, const char *end, gunichar *character);

/* For the keys of a GTree. */
gint text_compare(gconstpointer a, gconstpointer b, gpointer unused);
/* For a GPtrArray of strings. */
gint text_compare_indirect(gconstpointer a, gconstpointer b);
