/* What no log says of a class that is not in the cache: its supertypes, and its age. */
#pragma once

#include "base/cursor.h"

#include <glib.h>

struct class_file {
    int version;      /* 49 is Java 5's; 0 if the file could not be read */
    GStrv supertypes; /* with dots; or NULL */
};

struct class_file class_file_parse(struct cursor bytes);
/* `source` is as the production log has it. Only a jar that is still there can be read. */
struct class_file class_file_read(const char *source, const char *class_name);

void class_file_clear(struct class_file *file);
typedef struct class_file ClassFile;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClassFile, class_file_clear)
