#include "user/process/library.h"

#include "base/fd.h"
#include "user/process/elf_file.h"

#include <string.h>
#include <xxhash.h>

enum { MAX_TABLE_BYTES = 128 << 20, MAX_NAME_BYTES = 4096, MAX_JUMP_SLOTS = 100000 };

static GArray *loaded_segments(Elf *elf)
{
    GArray *segments = g_array_new(FALSE, FALSE, sizeof(GElf_Phdr));
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD)
            g_array_append_val(segments, segment);
    return segments;
}

static struct symbol locate(const GArray *segments, uint64_t mapped_at, uint64_t value)
{
    const GElf_Phdr *all = (const GElf_Phdr *)segments->data;
    struct symbol symbol = {.address = mapped_at + value - (all[0].p_vaddr - all[0].p_offset)};
    for (guint i = 0; i < segments->len; i++)
        if (value - all[i].p_vaddr < all[i].p_filesz)
            symbol.offset = value - all[i].p_vaddr + all[i].p_offset;
    return symbol;
}

static wchar_t hash_name(const char *name)
{
    return (wchar_t)XXH3_64bits(name, strlen(name));
}

static void read_symbols(Elf *elf, Elf_Scn *table, uint64_t mapped_at, bool only_functions,
                         GArray *symbols, int64_t *left)
{
    GElf_Shdr header;
    if (!gelf_getshdr(table, &header) || !elf_file_affords(left, table) ||
        !elf_file_affords(left, elf_getscn(elf, header.sh_link)))
        return;
    Elf_Data *data = elf_getdata(table, NULL);
    g_autoptr(GArray) segments = loaded_segments(elf);
    GElf_Sym entry;
    for (int i = 0; *left >= 0 && segments->len && gelf_getsym(data, i, &entry); i++) {
        struct symbol symbol = locate(segments, mapped_at, entry.st_value);
        symbol.name = elf_strptr(elf, header.sh_link, entry.st_name);
        symbol.size = entry.st_size;
        if (only_functions &&
            (GELF_ST_TYPE(entry.st_info) != STT_FUNC || !symbol.size || !symbol.offset))
            continue;
        /* Names can overlap, and so add up to far more than their table. */
        size_t length = symbol.name ? strnlen(symbol.name, MAX_NAME_BYTES) : 0;
        if (elf_file_spend(left, length) && length && length < MAX_NAME_BYTES &&
            entry.st_shndx != SHN_UNDEF)
            g_array_append_val(symbols, symbol);
    }
}

static void read_build_id(struct library *library, Elf_Data *data)
{
    GElf_Nhdr note;
    size_t name, id;
    for (size_t at = 0; !library->build_id && (at = gelf_getnote(data, at, &note, &name, &id));) {
        if (note.n_type != NT_GNU_BUILD_ID || note.n_descsz > MAX_NAME_BYTES)
            continue;
        GString *hex = g_string_new(NULL);
        for (size_t i = 0; i < note.n_descsz; i++)
            g_string_append_printf(hex, "%02x", ((const uint8_t *)data->d_buf)[id + i]);
        library->build_id = g_string_free(hex, FALSE);
    }
}

struct library *library_open(const struct proc *proc, const struct mapping *mapping, GError **error)
{
    g_autoptr(Library) library = g_new0(struct library, 1);
    library->name = g_intern_string(mapping->name);
    library->path = g_strdup(mapping->path);
    library->start = mapping->start;
    library->symbols = g_array_new(FALSE, FALSE, sizeof(struct symbol));
    library->file = proc_open_mapping(proc, mapping, error);
    if (library->file < 0)
        return NULL;

    library->elf = elf_file_begin(library->file);
    int64_t left = MAX_TABLE_BYTES;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(library->elf, section));) {
        Elf64_Word type = gelf_getshdr(section, &header) ? header.sh_type : SHT_NULL;
        if (type == SHT_DYNSYM)
            read_symbols(library->elf, section, mapping->start, false, library->symbols, &left);
        else if (type == SHT_NOTE && elf_file_affords(&left, section))
            read_build_id(library, elf_getdata(section, NULL));
    }
    if (left < 0 || !library->symbols->len) {
        error_set(error,
                  left < 0 ? "%s has too large a table of symbols"
                           : "%s exports no symbols that can be read",
                  mapping->path);
        return NULL;
    }
    library->hashes = g_new(wchar_t, library->symbols->len);
    for (guint i = 0; i < library->symbols->len; i++)
        library->hashes[i] = hash_name(g_array_index(library->symbols, struct symbol, i).name);
    return g_steal_pointer(&library);
}

struct library *library_find(const struct proc *proc, const GPtrArray *mappings, const char *glob,
                             GError **error)
{
    const struct mapping *mapping = mappings_find(mappings, glob);
    if (!mapping)
        error_set(error, "it has no %s", glob);
    return mapping ? library_open(proc, mapping, error) : NULL;
}

void library_free(struct library *library)
{
    elf_end(library->elf);
    fd_clear(&library->file);
    g_array_unref(library->symbols);
    g_free(library->hashes);
    g_free(library->build_id);
    g_free(library->path);
    g_free(library);
}

/* The JVM is held meanwhile, and so few are looked up that sorting them would take far longer. */
const struct symbol *library_symbol(const struct library *library, const char *name)
{
    const struct symbol *symbols = (const struct symbol *)library->symbols->data;
    const wchar_t *first = library->hashes, *end = first + library->symbols->len;
    wchar_t hash = hash_name(name);
    for (const wchar_t *at = first; (at = wmemchr(at, hash, end - at)); at++)
        if (g_str_equal(symbols[at - first].name, name))
            return &symbols[at - first];
    return NULL;
}

static int by_offset(gconstpointer first, gconstpointer second)
{
    const struct symbol *a = first, *b = second;
    return a->offset != b->offset ? (a->offset > b->offset) - (a->offset < b->offset)
                                  : strcmp(a->name, b->name);
}

GArray *library_functions(const struct library *library, GError **error)
{
    Elf_Scn *table = NULL;
    GElf_Shdr header;
    for (Elf_Scn *each = NULL; gelf_getshdr(each = elf_nextscn(library->elf, each), &header);)
        if (header.sh_type == SHT_SYMTAB || (header.sh_type == SHT_DYNSYM && !table))
            table = each;
    g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(struct symbol));
    int64_t left = MAX_TABLE_BYTES;
    read_symbols(library->elf, table, 0, true, functions, &left);
    if (left < 0) {
        error_set(error, "%s has too large a table of symbols", library->path);
        return NULL;
    }
    g_array_sort(functions, by_offset);
    return g_steal_pointer(&functions);
}

static void read_jump_slots(const struct library *library, Elf_Scn *table, Elf_Scn *symbols,
                            GHashTable *slots)
{
    g_autoptr(GArray) segments = loaded_segments(library->elf);
    GElf_Shdr header;
    GElf_Rela entry;
    GElf_Sym function;
    for (int i = 0; segments->len && gelf_getshdr(symbols, &header) &&
                    gelf_getrela(elf_getdata(table, NULL), i, &entry) &&
                    GELF_R_TYPE(entry.r_info) == R_X86_64_JUMP_SLOT;
         i++) {
        if (!gelf_getsym(elf_getdata(symbols, NULL), (int)GELF_R_SYM(entry.r_info), &function))
            continue;
        char *name = elf_strptr(library->elf, header.sh_link, function.st_name);
        struct symbol in_library = locate(segments, library->start, entry.r_offset);
        struct jump_slot slot = {.address = in_library.address};
        if (!name || strnlen(name, MAX_NAME_BYTES) == MAX_NAME_BYTES ||
            !library_read_code(library, &in_library, &slot.in_file, sizeof slot.in_file))
            continue;
        slot.unbound = locate(segments, library->start, slot.in_file).address;
        g_hash_table_insert(slots, name, g_memdup2(&slot, sizeof slot));
    }
}

GHashTable *library_jump_slots(const struct library *library)
{
    GHashTable *slots = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    int64_t left = MAX_JUMP_SLOTS * sizeof(GElf_Rela);
    GElf_Shdr header, linked;
    for (Elf_Scn *each = NULL; gelf_getshdr(each = elf_nextscn(library->elf, each), &header);) {
        Elf_Scn *symbols = elf_getscn(library->elf, header.sh_link);
        if (header.sh_type == SHT_RELA && gelf_getshdr(symbols, &linked) &&
            linked.sh_type == SHT_DYNSYM && elf_file_affords(&left, each))
            read_jump_slots(library, each, symbols, slots);
    }
    return slots;
}

bool library_read_code(const struct library *library, const struct symbol *symbol, void *to,
                       size_t size)
{
    return pread(library->file, to, size, (off_t)symbol->offset) == (ssize_t)size;
}
