/*
 * Guards for giving libelf a file of the target's. libelf allocates and reads whatever a header
 * claims, and a sparse file can claim any size at no cost.
 */
#pragma once

#include <gelf.h>
#include <stdbool.h>
#include <stdint.h>

/* NULL, which libelf's functions all take, unless it has the header of an ordinary library. */
Elf *elf_file_begin(int file);

/* Takes from a budget of bytes. Once that is overdrawn, it stays so, at -1. */
bool elf_file_spend(int64_t *left, uint64_t bytes);
/* Whether a section may be read, which costs its whole size. A compressed one may not. */
bool elf_file_affords(int64_t *left, Elf_Scn *section);
