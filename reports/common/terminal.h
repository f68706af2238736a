/* Printing for people. Whatever is passed in is shown as text, and cannot steer the terminal. */
#pragma once

#include <glib.h>

/* Colours have fixed meanings. They are used only on a terminal, and not under NO_COLOR. */
enum style { STYLE_PLAIN, STYLE_GOOD, STYLE_PROBLEM, STYLE_KIND, STYLE_NAME, STYLE_HEADING };

void terminal_print(enum style style, const char *format, ...) G_GNUC_PRINTF(2, 3);
void terminal_newline(void);
/* Plain text, and a newline. */
#define terminal_line(...) (terminal_print(STYLE_PLAIN, __VA_ARGS__), terminal_newline())

void terminal_indent(int spaces);
/* On a line of its own, after an empty one. */
void terminal_heading(const char *text);

/* A line that says how far some work has come, if standard error is a terminal. A share of 1 wipes
 * it. */
void terminal_progress(const char *doing, double share);
