#include "tests/fuzz/fuzz.h"

/* GLib leaks its table of interned strings on purpose, each time that it grows. */
const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "detect_leaks=0";
}

void fuzz_seed(const void *data, size_t size)
{
    g_autofree char *name = g_compute_checksum_for_data(G_CHECKSUM_SHA1, data, size);
    g_autofree char *path = g_build_filename("corpus", name, NULL);
    /* There is no such folder when one input is replayed by hand. */
    g_file_set_contents_full(path, data, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *argc, G_GNUC_UNUSED char ***argv)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    fuzz_start();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct cursor input = cursor_over(data, size);
    fuzz_one(&input);
    return 0;
}
