#include "nd4j/data_types.h"

#include "base/dtypes.h"
#include "bpf/events.h"

#define TYPE_ROW(name, kind, bytes, epsilon, flags, number) {#name, flags, number},

static const struct data_type {
    const char *name;
    uint32_t flags;
    int number;
} types[] = {EACH_DTYPE(TYPE_ROW){0}};

static const struct data_type *type_of(const struct dtype *dtype)
{
    const struct data_type *type = types;
    while (type->name && !g_str_equal(type->name, dtype->name))
        type++;
    return type;
}

int data_type_number(const struct dtype *dtype)
{
    return type_of(dtype)->number;
}

uint32_t data_type_flags(const struct dtype *dtype)
{
    return type_of(dtype)->flags;
}

const struct dtype *data_type_numbered(double number)
{
    const struct data_type *type = types;
    while (type->name && type->number != number)
        type++;
    return dtype_named(type->name);
}

const struct dtype *data_type_flagged(uint32_t flags)
{
    const struct data_type *type = types;
    while (type->name && type->flags != (flags & ARRAY_TYPE_BITS))
        type++;
    return dtype_named(type->name);
}
