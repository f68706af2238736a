/* Getting a stack trace back from what a logger made of it. */
#pragma once

/*
 * The text as a console would have had it, with no colours and each frame on a line of its own.
 * It undoes JSON strings, also one inside another, backslash escapes, and syslog's "#012". Of a
 * line of JSON, only the strings that hold the trace remain.
 */
char *unescape_stack_trace(const char *text);
