/* An input is the files of an AOT cache, with a form feed between them; and also a class file. */
#include "aot/class_file.h"
#include "aot/load.h"
#include "reports/shell/aot/wording.h"
#include "tests/fuzz/fuzz.h"

#include <unistd.h>

void fuzz_start(void)
{
    FUZZ_SEED_TEXT(
        "Skipping a/C: super class a/D is excluded\nSkipping a/D: Old class has been linked\n"
        "- magic: 0xf00baba2\n- jvm_ident: VM (25.0.3+9)\n"
        "0x1000: @@ Class 520 a.B\n0x1060:   0000000000000000 0000000000000000 0000000000000000 "
        "0000000000002000  ..\n"
        "0x2000: @@ Class 8 [La.B;\n0x3000: @@ Method 88 void a.B.main(java.lang.String[])\n"
        "0x3100: @@ Symbol 8 a/B\n0x3200: @@ ConstantPool 8 a.B\n0x3200:   0000000000003100\n"
        "0x4000: @@ MethodTrainingData 96\n0x4000:   0000000000000000 0000000000003000\n"
        "0x5000: @@ CompileTrainingData 80\n"
        "0x5000:   0000000000000000 0000000000000000 0000000000004000 0000000000000003\n"
        "0x6000: @@ CompileTrainingData 80 4 void a.B.main(java.lang.String[])\n"
        "0x6100: @@ MethodCounters 64 void a.B.main(java.lang.String[])\n"
        "roots[ 0]: 0x7000 a.B\n0x7000: @@ Object (0x1) a.B\n - klass: 'a/B' 0x1000\n"
        " - injected 'klass' 'J' @16 0x1000\n -   0: 0x7000\n[End of CDS archive map]\n\f"
        "[trace][aot] Resolved class [1] a.B -> a.E\nArchiving CP entries for a/B\n"
        "archived klass  CP entry [ 2]: a/B app => a/E app\n"
        "reverted method CP entry [ 3]: a/B a/C.run:()V\nWrote 2 AOT code entries to\n\f"
        "[0.1s] java.lang.Object source: shared objects file\na.C source: file:/a.jar\n");
    FUZZ_SEED_TEXT("\xca\xfe\xba\xbe\0\0\0\x31\0\3\1\0\3a/B\7\0\1\0\1\0\2\0\2\0\1\0\2");
}

static void explain(const struct aot_cache *cache)
{
    g_autoptr(GArray) warnings = aot_warnings(cache);
    for (guint i = 0; i < warnings->len; i++)
        g_free(aot_warning_text(cache, &g_array_index(warnings, struct aot_warning, i)));
    g_autoptr(Json) out = json_new_object();
    for (int32_t i = 0; i < (int32_t)cache->elements->len; i++) {
        aot_add_members(out, cache, i);
        if (aot_element(cache, i)->type == AOT_CLASS)
            g_free(aot_reason_text(cache, i));
    }
}

void fuzz_one(struct cursor *input)
{
    struct class_file class_file = class_file_parse(*input);
    class_file_clear(&class_file);
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(struct aot_file));
    for (int i = 0; i < AOT_FILE_KINDS && cursor_left(input); i++) {
        const char *text = (const char *)input->data + input->position;
        const char *end = memchr(text, '\f', cursor_left(input));
        size_t size = end ? (size_t)(end - text) : cursor_left(input);
        cursor_take(input, size + 1);
        g_autofree char *path = g_strdup_printf("file%d", i);
        unlink(path);
        g_file_set_contents_full(path, text, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL);

        struct aot_file file = aot_file_at(path);
        if (file.kind != AOT_FOREIGN)
            g_array_append_val(files, file);
    }
    g_autoptr(AotCache) cache = files->len ? aot_load(files, &(const char *){NULL}, NULL) : NULL;
    if (cache)
        explain(cache);
}
