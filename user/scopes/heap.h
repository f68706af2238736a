/*
 * Reading Java objects from outside, while their JVM runs. An object is its address. Null, a
 * missing field and garbage all read as 0 or NULL, so a path is followed straight through. What was
 * read between heap_begin() and heap_end() means something only if the latter says so.
 */
#pragma once

#include "user/scopes/heap_layout.h"

enum heap_outcome {
    HEAP_READ,
    HEAP_DISTURBED, /* objects may have moved meanwhile */
    HEAP_GARBAGE,   /* they have not, but were unreadable or took too many reads */
};

struct heap;

struct heap *heap_new(pid_t pid, const struct heap_layout *layout);
void heap_free(struct heap *heap);

/* During a collection everything reads as 0. */
void heap_begin(struct heap *heap);
enum heap_outcome heap_end(struct heap *heap);
/* How many there had been at heap_begin(). */
uint32_t heap_collections(const struct heap *heap);

/* A local whose place is an address. */
uint64_t heap_local(struct heap *heap, const struct place *place);

/* Interned, and without its package. */
const char *heap_class_name(struct heap *heap, uint64_t object);
/* 0 if the object has no such field. */
uint32_t heap_offset(struct heap *heap, uint64_t object, const char *name);
/* Follows reference fields, as in "conf.layer". A step "a|b" takes the first that exists. */
uint64_t heap_follow(struct heap *heap, uint64_t object, const char *path);
/* A field of a whole number's type, or `otherwise`. */
int64_t heap_number(struct heap *heap, uint64_t object, const char *name, int64_t otherwise);
/* For g_free(). A long string is cut. */
char *heap_string(struct heap *heap, uint64_t string);

/* These three take an array or a list that is backed by one. */
int64_t heap_length(struct heap *heap, uint64_t list);
uint64_t heap_element(struct heap *heap, uint64_t list, int64_t index);
int64_t heap_number_at(struct heap *heap, uint64_t list, int64_t index, int64_t otherwise);

/* Whether it is a HashMap or a wrapper of one, as the next two need. */
bool heap_is_map(struct heap *heap, uint64_t map);
/* The value whose key equals a string. */
uint64_t heap_lookup(struct heap *heap, uint64_t map, uint64_t string);
/* Of uint64_t: objects with the fields `key` and `value`. */
GArray *heap_entries(struct heap *heap, uint64_t map);
