/* The element types of arrays, and how their elements read as numbers and as text. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum dtype_kind { DTYPE_FLOAT, DTYPE_SIGNED, DTYPE_UNSIGNED, DTYPE_BOOL, DTYPE_STRING };

/* There is one of each, so types compare by address. */
struct dtype {
    const char *name; /* as in NumPy */
    enum dtype_kind kind;
    size_t size;    /* of an element; 0 for strings */
    double epsilon; /* the gap above 1; 0 where arithmetic is exact */
    /* Converts `count` elements, which need no alignment. NULL for strings. */
    void (*widen)(const void *elements, size_t count, double *out);
};

/* NULL if there is no such type. */
const struct dtype *dtype_named(const char *name);
/*
 * A type of number held in 64 bits, with the rounding of its own: for elements that come from text
 * and keep all its digits. It is named as in "float32+". Any other type is returned as it is.
 */
const struct dtype *dtype_widened(const struct dtype *dtype);

/* An array's elements in the form that store/schema.sql describes under `content`. */
struct elements {
    const struct dtype *dtype;
    size_t length;
    const uint8_t *data;
    size_t bytes;
};

/* Whether the bytes are what the type and length call for. The functions below require it. */
bool elements_are_sound(const struct elements *elements);

double elements_number(const struct elements *elements, size_t index);
/* The bytes of one element, of any type. */
const uint8_t *elements_at(const struct elements *elements, size_t index, size_t *size);

/* As JSON that reads back exactly, whether it is parsed as the type or as a double. */
void elements_append_json(GString *out, const struct elements *elements, size_t index);
/* For people: the fewest digits that tell the element from its neighbours in its own type. */
void elements_append_text(GString *out, const struct elements *elements, size_t index);
/* All of them, as a JSON array. */
void elements_append_json_list(GString *out, const struct elements *elements);

/* A double for people, with the digits of a type: one that holds it exactly, or else rounds it. */
void number_append_text(GString *out, double number, const struct dtype *dtype);
/* A double as JSON: exact, with "NaN", "Infinity" and "-Infinity" as strings. */
void number_append_json(GString *out, double number);
