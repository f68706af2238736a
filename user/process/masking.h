/*
 * Keeping secrets out of a log. What is known to be harmless is kept: the program, the class path,
 * JVM flags, the properties that steer numerics, the names of options, and numbers and short plain
 * words that follow no secret-like name. Anything else becomes MASK, whatever its length.
 */
#pragma once

/* The words of a command line, for g_strfreev(). Each is kept, or masked in whole or in part. */
char **masking_command(char *const *words);

/* The value of a variable that steers numerics: `value` itself, or MASK. */
const char *masking_variable(const char *name, const char *value);
