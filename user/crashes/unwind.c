#include "user/crashes/unwind.h"

#include "base/symbol.h"
#include "user/ops/memory_limit.h"
#include "user/process/elf_file.h"

#include <elfutils/libdwfl.h>
#include <string.h>

enum {
    MOST_FRAMES = 256,
    MOST_TABLE_BYTES = 512 << 20, /* of one library */
    NO_NAME = MOST_TABLE_BYTES,   /* past the end of any table of names */
    ANY_TID = 1,
};

struct unwinder {
    GArray *mapped;
    Dwfl *dwfl;
    GHashTable *names; /* interned, by address in the process */

    /* Of the latest walk. */
    const struct thread_copy *copy;
    GArray *addresses;
    struct unwound unwound;
    bool left_copy;
    const char *cut;
};

bool thread_copy_word(const struct thread_copy *copy, uint64_t address, uint64_t *word)
{
    uint64_t offset = address - copied_stack_start(copy), last = offset + sizeof *word - 1;
    if (offset >= sizeof copy->stack || last >= sizeof copy->stack ||
        !(copy->pages >> offset / STACK_PAGE_BYTES & copy->pages >> last / STACK_PAGE_BYTES & 1))
        return false;
    memcpy(word, (const uint8_t *)copy->stack + offset, sizeof *word);
    return true;
}

bool thread_copy_mentions(const struct thread_copy *copy, const GArray *mapped, enum role role)
{
    uint64_t word = copy->registers[REGISTER_IP], start = copy->registers[REGISTER_SP] & ~7ULL;
    for (size_t offset = 0; offset < sizeof copy->stack; offset += sizeof word) {
        const struct mapped *library = mapped_at(mapped, word);
        if (library && library->role == role)
            return true;
        thread_copy_word(copy, start + offset, &word);
    }
    return false;
}

/*
 * libdw loads or inflates whole whatever it knows by name or type, and falls back on segments. So
 * in libelf's copy of the headers only symbols and .eh_frame are left, and only if they fit.
 */
static bool keep_only_tables(Elf *elf)
{
    int64_t left = MOST_TABLE_BYTES;
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0 || !elf_file_affords(&left, elf_getscn(elf, names)))
        return false;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type != PT_LOAD)
            gelf_update_phdr(elf, i, &(GElf_Phdr){PT_NULL});
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; gelf_getshdr(section = elf_nextscn(elf, section), &header);) {
        const char *name = elf_strptr(elf, names, header.sh_name) ?: "";
        bool unwinds = g_str_has_prefix(name, ".eh_frame");
        bool is_table = unwinds || header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM ||
                        header.sh_type == SHT_STRTAB;
        if (is_table && !elf_file_affords(&left, section))
            return false;
        /* libdw refuses symbols whose table of strings has no name. */
        if (!unwinds && !g_str_equal(name, ".strtab") && !g_str_equal(name, ".dynstr"))
            header.sh_name = NO_NAME;
        header.sh_type = is_table ? header.sh_type : SHT_NOBITS;
        gelf_update_shdr(section, &header);
    }
    return memory_limit_allows(MOST_TABLE_BYTES - left);
}

static int find_elf(G_GNUC_UNUSED Dwfl_Module *module, void **library,
                    G_GNUC_UNUSED const char *name, G_GNUC_UNUSED Dwarf_Addr start,
                    G_GNUC_UNUSED char **path, Elf **elf)
{
    *elf = elf_file_begin(((const struct mapped *)*library)->file);
    if (!keep_only_tables(*elf))
        g_clear_pointer(elf, elf_end);
    return -1;
}

/* A target must not choose files for root to open, nor servers for it to ask. */
static int find_no_debuginfo(G_GNUC_UNUSED Dwfl_Module *module, G_GNUC_UNUSED void **library,
                             G_GNUC_UNUSED const char *name, G_GNUC_UNUSED Dwarf_Addr start,
                             G_GNUC_UNUSED const char *path, G_GNUC_UNUSED const char *link,
                             G_GNUC_UNUSED GElf_Word checksum, G_GNUC_UNUSED char **found)
{
    return -1;
}

static pid_t next_thread(G_GNUC_UNUSED Dwfl *dwfl, void *unwinder, void **thread)
{
    pid_t tid = *thread ? 0 : ANY_TID;
    *thread = unwinder;
    return tid;
}

static bool read_word(G_GNUC_UNUSED Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *word, void *data)
{
    struct unwinder *unwinder = data;
    bool found = thread_copy_word(unwinder->copy, address, word);
    if (found)
        unwinder->unwound.end = MAX(unwinder->unwound.end, address);
    unwinder->left_copy |= !found;
    return found;
}

static bool set_registers(Dwfl_Thread *thread, void *data)
{
    static const enum copied_register in_dwarf_order[] = {
        REGISTER_AX,  REGISTER_DX,  REGISTER_CX,  REGISTER_BX,  REGISTER_SI,  REGISTER_DI,
        REGISTER_BP,  REGISTER_SP,  REGISTER_R8,  REGISTER_R9,  REGISTER_R10, REGISTER_R11,
        REGISTER_R12, REGISTER_R13, REGISTER_R14, REGISTER_R15, REGISTER_IP,
    };
    Dwarf_Word values[G_N_ELEMENTS(in_dwarf_order)];
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        values[i] = ((struct unwinder *)data)->copy->registers[in_dwarf_order[i]];
    return dwfl_thread_state_registers(thread, 0, G_N_ELEMENTS(values), values);
}

struct unwinder *unwinder_new(GArray *mapped)
{
    static const Dwfl_Callbacks files = {.find_elf = find_elf, .find_debuginfo = find_no_debuginfo};
    static const Dwfl_Thread_Callbacks threads = {next_thread, .memory_read = read_word,
                                                  .set_initial_registers = set_registers};
    struct unwinder *unwinder = g_new(struct unwinder, 1);
    *unwinder =
        (struct unwinder){g_array_ref(mapped), dwfl_begin(&files), g_hash_table_new(NULL, NULL),
                          .addresses = g_array_new(FALSE, FALSE, sizeof(uint64_t))};
    for (guint i = 0; i < mapped->len; i++) {
        struct mapped *library = &g_array_index(mapped, struct mapped, i);
        Dwfl_Module *module =
            dwfl_report_module(unwinder->dwfl, library->name, library->start, library->end);
        void **slot;
        if (dwfl_module_info(module, &slot, NULL, NULL, NULL, NULL, NULL, NULL))
            *slot = library;
    }
    dwfl_report_end(unwinder->dwfl, NULL, NULL);
    dwfl_attach_state(unwinder->dwfl, NULL, ANY_TID, &threads, unwinder);
    return unwinder;
}

void unwinder_free(struct unwinder *unwinder)
{
    dwfl_end(unwinder->dwfl);
    g_array_unref(unwinder->mapped);
    g_array_unref(unwinder->addresses);
    g_hash_table_unref(unwinder->names);
    g_free(unwinder);
}

static const struct mapped *library_of_frame(const struct unwinder *unwinder, guint depth)
{
    return mapped_at(unwinder->mapped, g_array_index(unwinder->addresses, uint64_t, depth));
}

/* Where there is no entry, as in OpenBLAS's assembly, libdw would take rbp for a frame pointer. */
static bool has_table(Dwfl *dwfl, Dwarf_Addr pc)
{
    Dwarf_Addr bias;
    Dwarf_CFI *table = dwfl_module_eh_cfi(dwfl_addrmodule(dwfl, pc), &bias);
    g_autofree Dwarf_Frame *entry = NULL;
    return table && dwarf_cfi_addrframe(table, pc - bias, &entry) == 0;
}

/* Above a JNI stub is Java, which has no .eh_frame. Past other such code only guesses go on. */
static int take_frame(Dwfl_Frame *frame, void *data)
{
    struct unwinder *unwinder = data;
    GArray *addresses = unwinder->addresses;
    Dwarf_Addr pc;
    bool is_current;
    if (!dwfl_frame_pc(frame, &pc, &is_current))
        return DWARF_CB_ABORT;
    /* A return address may be the first byte of the next function. */
    pc -= !is_current;
    const struct mapped *library = mapped_at(unwinder->mapped, pc);
    const struct mapped *inner =
        addresses->len ? library_of_frame(unwinder, addresses->len - 1) : NULL;
    if (!library && inner && inner->role == ROLE_STUBS)
        return DWARF_CB_ABORT;
    if (addresses->len == MOST_FRAMES) {
        unwinder->cut = "it is too deep";
        return DWARF_CB_ABORT;
    }
    g_array_append_val(addresses, pc);
    if (!library) {
        unwinder->cut = "this code is in no library, and has no table to unwind it by";
        return DWARF_CB_ABORT;
    }
    unwinder->unwound.computes |= library->role == ROLE_COMPUTES;
    unwinder->unwound.from_java |= library->role == ROLE_STUBS || library->role == ROLE_JVM;
    if (!has_table(unwinder->dwfl, pc)) {
        unwinder->cut = "this function has no table to unwind it by";
        return DWARF_CB_ABORT;
    }
    return DWARF_CB_OK;
}

struct unwound unwinder_walk(struct unwinder *unwinder, const struct thread_copy *copy,
                             struct snapshot *snapshot)
{
    unwinder->copy = copy;
    unwinder->unwound = (struct unwound){0};
    unwinder->cut = NULL;
    unwinder->left_copy = false;
    g_array_set_size(unwinder->addresses, 0);
    int status = dwfl_getthread_frames(unwinder->dwfl, ANY_TID, take_frame, unwinder);
    snapshot->cut = unwinder->cut;
    if (status != DWARF_CB_ABORT && unwinder->left_copy)
        snapshot->cut = "the rest of the stack was not copied";
    else if (status < 0)
        snapshot->cut = "the rest of the stack cannot be unwound";
    for (guint depth = 0; depth < unwinder->addresses->len; depth++) {
        const struct mapped *library = library_of_frame(unwinder, depth);
        uint64_t address = g_array_index(unwinder->addresses, uint64_t, depth);
        struct snapshot_frame frame = {NULL, library ? library->name : NULL,
                                       address - (library ? library->start : 0)};
        g_array_append_val(snapshot->frames, frame);
    }
    return unwinder->unwound;
}

/* A symbol of no size is only the nearest one, in a library whose own have been stripped. */
static const char *function_at(Dwfl *dwfl, uint64_t address)
{
    GElf_Off offset;
    GElf_Sym symbol;
    const char *name = dwfl_module_addrinfo(dwfl_addrmodule(dwfl, address), address, &offset,
                                            &symbol, NULL, NULL, NULL);
    g_autofree char *plain = name && symbol.st_size ? symbol_demangle(name) : NULL;
    return g_intern_string(plain);
}

void unwinder_name(struct unwinder *unwinder, struct snapshot *snapshot)
{
    for (guint depth = 0; depth < snapshot->frames->len; depth++) {
        uint64_t address = g_array_index(unwinder->addresses, uint64_t, depth);
        gpointer name;
        if (!g_hash_table_lookup_extended(unwinder->names, GSIZE_TO_POINTER(address), NULL, &name))
            g_hash_table_insert(unwinder->names, GSIZE_TO_POINTER(address),
                                name = (gpointer)function_at(unwinder->dwfl, address));
        g_array_index(snapshot->frames, struct snapshot_frame, depth).function = name;
    }
}
