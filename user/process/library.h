/* A shared library that a process has mapped, and the symbols that it exports. */
#pragma once

#include "user/process/proc.h"

#include <wchar.h>

struct symbol {
    const char *name;
    uint64_t offset;  /* in the file; 0 if it has no bytes there */
    uint64_t address; /* in the process */
    uint64_t size;
};

struct library {
    int file;
    const char *name; /* interned */
    char *path;       /* as the process sees it */
    char *build_id;   /* in hex, or NULL */
    GArray *symbols;  /* of struct symbol */
    wchar_t *hashes;  /* of their names, as words that wmemchr() can search */
    struct Elf *elf;
    uint64_t start; /* in the process */
};

struct library *library_open(const struct proc *proc, const struct mapping *mapping,
                             GError **error);
/* The first mapped library whose name matches a glob. */
struct library *library_find(const struct proc *proc, const GPtrArray *mappings, const char *glob,
                             GError **error);
void library_free(struct library *library);
typedef struct library Library;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Library, library_free)

/* NULL if there is none. */
const struct symbol *library_symbol(const struct library *library, const char *name);
/* Of struct symbol, in order of offset: inner functions too, unless it is stripped. */
GArray *library_functions(const struct library *library, GError **error);
/* Where a library keeps the address of a function that it imports, once it has called it. */
struct jump_slot {
    uint64_t address;
    uint64_t in_file, unbound; /* what it holds until then, before and after relocation */
};

/* Of struct jump_slot, by the function's name. */
GHashTable *library_jump_slots(const struct library *library);
/* The first bytes of a function, as they are in the file. */
bool library_read_code(const struct library *library, const struct symbol *symbol, void *to,
                       size_t size);
