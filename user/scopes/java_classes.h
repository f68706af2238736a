/* The names and fields of a JVM's classes, each read once. */
#pragma once

#include "user/process/memory.h"
#include "user/scopes/heap_layout.h"

struct java_field {
    uint32_t offset;
    char type; /* the first letter of its descriptor */
};

struct java_class {
    char *name;           /* without its package or outer class */
    GHashTable *fields;   /* of instances, with the inherited ones, by name; empty for an array */
    size_t header_bytes;  /* of an array */
    size_t element_bytes; /* 0 unless it is an array */
    bool holds_references;
};

struct java_classes;

/* It keeps both pointers. */
struct java_classes *java_classes_new(const struct heap_layout *layout, struct memory *memory);
void java_classes_free(struct java_classes *classes);

/* Valid until the classes are forgotten. NULL, with the memory marked as failed, for garbage. */
const struct java_class *java_classes_at(struct java_classes *classes, uint64_t address);
unsigned java_classes_count(const struct java_classes *classes);
void java_classes_forget(struct java_classes *classes);

/* The symbol at an index of a constant pool. Never NULL. */
char *java_pool_symbol(const struct hotspot *vm, struct memory *memory, uint64_t pool,
                       uint64_t index);
