/* What a file of Java, Kotlin, Scala or Groovy declares, from its words and braces alone. */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool language_knows(const char *file_name);

/*
 * The top-level classes of a file in a known language, as the JVM names them, one a line. The last
 * may be the class that a compiler makes of the file itself, so there is always one.
 */
char *language_classes(const char *file_name, const char *text);
