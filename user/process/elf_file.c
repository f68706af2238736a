#include "user/process/elf_file.h"

#include <string.h>
#include <unistd.h>

enum { MAX_SEGMENTS = 256 };

/* With no count of sections here, libelf takes one of up to 2^32 from elsewhere, and allocates. */
static bool has_plain_header(int file)
{
    Elf64_Ehdr header;
    return pread(file, &header, sizeof header, 0) == sizeof header &&
           memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_ident[EI_CLASS] == ELFCLASS64 &&
           header.e_shnum != 0 && header.e_phnum <= MAX_SEGMENTS &&
           header.e_ident[EI_DATA] == ELFDATA2LSB;
}

/* Read and not mapped, so that a file truncated meanwhile is an error and not a SIGBUS. */
Elf *elf_file_begin(int file)
{
    elf_version(EV_CURRENT);
    return has_plain_header(file) ? elf_begin(file, ELF_C_READ, NULL) : NULL;
}

bool elf_file_spend(int64_t *left, uint64_t bytes)
{
    *left = *left < 0 || bytes > (uint64_t)*left ? -1 : *left - (int64_t)bytes;
    return *left >= 0;
}

bool elf_file_affords(int64_t *left, Elf_Scn *section)
{
    GElf_Shdr header;
    return gelf_getshdr(section, &header) && !(header.sh_flags & SHF_COMPRESSED) &&
           elf_file_spend(left, header.sh_size);
}
