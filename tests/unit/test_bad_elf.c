/* Unwinding through a library whose headers lie. The library is a copy of this program. */
#include "base/fd.h"
#include "tests/unit/sample_log.h"
#include "user/crashes/unwind.h"
#include "user/process/elf_file.h"

#include <fcntl.h>

enum { CLAIMED_BYTES = 1 << 30, SOUND_BYTES = 16 << 20 };

/* The linker's name for this program's first byte. */
extern const char program_start[] __asm__("__executable_start");

static char *image;
static gsize image_bytes;

static Elf64_Ehdr *load_image(void)
{
    g_free(image);
    assert_true(g_file_get_contents("/proc/self/exe", &image, &image_bytes, NULL));
    return (Elf64_Ehdr *)image;
}

static Elf64_Shdr *sections(void)
{
    return (Elf64_Shdr *)(image + ((Elf64_Ehdr *)image)->e_shoff);
}

static char *name_of(const Elf64_Shdr *section)
{
    return image + sections()[((Elf64_Ehdr *)image)->e_shstrndx].sh_offset + section->sh_name;
}

static Elf64_Shdr *section_named(const char *name)
{
    Elf64_Shdr *section = sections();
    while (strcmp(name_of(section), name) != 0)
        section++;
    return section;
}

/* Its end is a hole, so that every claim lies within the file. */
static int write_image(void)
{
    assert_true(g_file_set_contents_full("lib.so", image, (gssize)image_bytes,
                                         G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    assert_int_equal(truncate("lib.so", 2LL * CLAIMED_BYTES), 0);
    return open("lib.so", O_RDONLY);
}

static uint64_t bytes_read(void)
{
    g_autofree char *counts = NULL;
    assert_true(g_file_get_contents("/proc/self/io", &counts, NULL, NULL));
    return strtoull(counts + strlen("rchar:"), NULL, 10);
}

/* Of a thread that has just entered a function. NULL if the library is not used for names. */
static void assert_innermost(const char *function)
{
    auto_close int file = write_image();
    uint64_t start = (uint64_t)program_start, before = bytes_read();
    g_autoptr(GArray) mapped = g_array_new(FALSE, FALSE, sizeof(struct mapped));
    g_array_append_vals(mapped,
                        &(struct mapped){start, start + SOUND_BYTES, "lib.so", .file = file}, 1);
    g_autofree struct thread_copy *copy = g_new0(struct thread_copy, 1);
    copy->registers[REGISTER_IP] = (uint64_t)folder_enter;
    g_autoptr(Unwinder) unwinder = unwinder_new(mapped);
    g_autoptr(Snapshot) snapshot = snapshot_new(&(struct snapshot){0});
    unwinder_walk(unwinder, copy, snapshot);
    unwinder_name(unwinder, snapshot);

    assert_in_range(bytes_read() - before, 0, SOUND_BYTES);
    const struct snapshot_frame *frames = (struct snapshot_frame *)snapshot->frames->data;
    assert_ptr_equal(snapshot->frames->len ? frames[0].function : NULL, g_intern_string(function));
}

TEST(a_sound_library_names_its_functions)
{
    load_image();
    assert_innermost("folder_enter");
}

TEST(a_library_with_a_huge_or_compressed_table_is_not_read)
{
    const char *const tables[] = {".shstrtab", ".strtab", ".symtab", ".eh_frame"};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        load_image();
        section_named(tables[i])->sh_size = CLAIMED_BYTES;
        assert_innermost(NULL);
        load_image();
        section_named(tables[i])->sh_flags |= SHF_COMPRESSED;
        assert_innermost(NULL);
    }
}

TEST(huge_notes_and_debug_information_are_passed_over)
{
    load_image();
    section_named(".debug_info")->sh_size = CLAIMED_BYTES;
    section_named(".note.ABI-tag")->sh_size = CLAIMED_BYTES;
    assert_innermost("folder_enter");
}

/* libdw would find .eh_frame by its segment, and read the file to its end. */
TEST(a_library_with_no_eh_frame_section_is_not_read_whole)
{
    load_image();
    *name_of(section_named(".eh_frame")) = '_';
    assert_innermost("folder_enter");
}

TEST(counts_that_overflow_the_header_are_refused)
{
    load_image()->e_shnum = 0;
    sections()->sh_size = CLAIMED_BYTES / sizeof(Elf64_Shdr);
    auto_close int many_sections = write_image();
    assert_null(elf_file_begin(many_sections));
    assert_innermost(NULL);
    load_image()->e_phnum = PN_XNUM;
    sections()->sh_info = CLAIMED_BYTES / sizeof(Elf64_Phdr);
    assert_innermost(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_sound_library_names_its_functions),
        folder_test(a_library_with_a_huge_or_compressed_table_is_not_read),
        folder_test(huge_notes_and_debug_information_are_passed_over),
        folder_test(a_library_with_no_eh_frame_section_is_not_read_whole),
        folder_test(counts_that_overflow_the_header_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
