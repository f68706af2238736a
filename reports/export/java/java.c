/* --format java: one op as one Java file, with the recorded call and the classes that run it. */
#include "base/cli.h"
#include "base/text.h"
#include "reports/export/export.h"
#include "reports/export/java/call.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each is its imports, an empty line and one class. */
static const char *const support[] = {
#include "reports/export/java/Call.java.inc"
    ,
#include "reports/export/java/Libnd4j.java.inc"
    ,
#include "reports/export/java/CustomEntry.java.inc"
    ,
#include "reports/export/java/LegacyEntry.java.inc"
    ,
#include "reports/export/java/Array.java.inc"
    ,
#include "reports/export/java/Type.java.inc"
    ,
#include "reports/export/java/Difference.java.inc"
    ,
#include "reports/export/java/Launcher.java.inc"
};

static const char *after_imports(const char *source)
{
    return strstr(source, "\n\n") + 1;
}

static gboolean print_line(gpointer line, G_GNUC_UNUSED gpointer value, gpointer out)
{
    return fprintf(out, "%s\n", (char *)line) < 0;
}

static void write_imports(FILE *out)
{
    g_autoptr(GTree) imports = g_tree_new_full(text_compare, NULL, g_free, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(support); i++)
        for (const char *line = support[i]; *line != '\n'; line = strchr(line, '\n') + 1)
            g_tree_insert(imports, g_strndup(line, strcspn(line, "\n")), NULL);
    g_tree_foreach(imports, print_line, out);
    fputc('\n', out);
}

/* `java File.java` runs the first class, and javac takes any file name if no class is public. */
static void write_file(FILE *out, const struct export_request *request, const struct op *op)
{
    g_autofree char *name =
        g_path_get_basename(export_names_a_file(request) ? request->output : "Reproducer.java");
    g_autoptr(GPtrArray) large = g_ptr_array_new();
    java_write_header(out, request->reader, op, name);
    write_imports(out);
    java_write_call(out, request->reader, op, large);
    fputs("\n// The classes that run it are the same in every reproducer.\n", out);
    for (size_t i = 0; i < G_N_ELEMENTS(support); i++)
        fputs(after_imports(support[i]), out);
    java_write_values(out, request->reader, large);
}

static void remove_output(const struct export_request *request)
{
    struct stat status;
    if (export_names_a_file(request) && lstat(request->output, &status) == 0 &&
        S_ISREG(status.st_mode))
        unlink(request->output);
}

bool export_java(const struct export_request *request, GError **error)
{
    const struct op *op = export_next(request);
    if (!export_check(request, error))
        return false;
    if (!op)
        return export_refuse_no_ops(request, error);
    if (!java_check(request->reader, op, error) || !export_redirect(request, error))
        return false;

    write_file(stdout, request, op);
    if (!log_reader_check(request->reader, error) || !cli_flush(error)) {
        remove_output(request);
        return false;
    }
    const struct op taken = *op, *next = export_next(request);
    if (next)
        cli_say("several ops match, and this is the first, op %" PRId64 " (%s); choose another "
                "with --op, or as in --from %" PRId64 " --to %" PRId64,
                taken.id, taken.name, next->id, next->id);
    return true;
}
