/* The names of C++ functions. */
#pragma once

/* A copy if it is not mangled, or would come out absurdly long. */
char *symbol_demangle(const char *name);
/* The same, without its return type and parameters. */
char *symbol_demangle_bare(const char *name);

/* Without its parameters and, if it is still long, without its inner template arguments. */
char *symbol_shorten(const char *name);
