/* Every array as a file of NumPy's format 1.0. */
#include "base/cli.h"
#include "base/text.h"
#include "reports/common/export_dir.h"
#include "reports/export/export.h"

#include <inttypes.h>

enum { HEADER_ALIGNMENT = 64 };

static const char magic[] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0};

struct counts {
    int64_t written, widened, altered, not_kept;
};

static void write_header(FILE *file, const struct layout *layout, char kind, size_t size)
{
    g_autoptr(GString) header = g_string_new(NULL);
    g_string_printf(header, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (",
                    size == 1 && kind != 'U' ? '|' : '<', kind, size);
    bool has_zero = false;
    for (int i = 0; i < layout->rank; i++)
        has_zero |= layout->shape[i] == 0;
    if (layout->length == 0 && !has_zero)
        g_string_append(header, "0,"); /* ND4J can flag any shape as empty */
    else
        for (int i = 0; i < layout->rank; i++)
            g_string_append_printf(header, "%" PRId64 ",", layout->shape[i]);
    g_string_append(header, ")}");
    uint16_t length;
    while ((sizeof magic + sizeof length + header->len + 1) % HEADER_ALIGNMENT)
        g_string_append_c(header, ' ');
    length = GUINT16_TO_LE(header->len + 1);
    fwrite(magic, sizeof magic, 1, file);
    fwrite(&length, sizeof length, 1, file);
    fprintf(file, "%s\n", header->str);
}

/* A bfloat16 is the upper half of a float32. */
static void write_bfloat16(FILE *file, const struct layout *layout, const struct elements *elements)
{
    write_header(file, layout, 'f', sizeof(float));
    for (size_t i = 0; i < elements->bytes; i += 2)
        fwrite((uint8_t[]){0, 0, elements->data[i], elements->data[i + 1]}, sizeof(float), 1, file);
}

/* Returns whether all was valid. */
static bool decode_string(const struct elements *strings, size_t index, GArray *characters)
{
    size_t size;
    const char *at = (const char *)elements_at(strings, index, &size), *end = at + size;
    bool valid = true;
    g_array_set_size(characters, 0);
    while (at < end) {
        gunichar character;
        valid &= text_take_character(&at, end, &character);
        g_array_append_val(characters, character);
    }
    return valid;
}

/* Returns whether all were valid. */
static bool write_strings(FILE *file, const struct layout *layout, const struct elements *strings)
{
    g_autoptr(GArray) characters = g_array_new(FALSE, TRUE, sizeof(gunichar));
    bool valid = true;
    guint longest = 1;
    for (size_t i = 0; i < strings->length; i++) {
        valid &= decode_string(strings, i, characters);
        longest = MAX(longest, characters->len);
    }
    write_header(file, layout, 'U', longest);
    for (size_t i = 0; i < strings->length; i++) {
        decode_string(strings, i, characters);
        fwrite(g_array_set_size(characters, longest)->data, sizeof(gunichar), longest, file);
    }
    return valid;
}

static void write_array(FILE *file, const struct layout *layout, const struct elements *elements,
                        struct counts *counts)
{
    static const char kinds[] = {
        [DTYPE_FLOAT] = 'f', [DTYPE_SIGNED] = 'i', [DTYPE_UNSIGNED] = 'u', [DTYPE_BOOL] = 'b'};
    counts->written++;
    if (layout->dtype->kind == DTYPE_STRING) {
        counts->altered += !write_strings(file, layout, elements);
    } else if (layout->dtype == dtype_named("bfloat16")) {
        write_bfloat16(file, layout, elements);
        counts->widened++;
    } else {
        write_header(file, layout, kinds[layout->dtype->kind], layout->dtype->size);
        fwrite(elements->data, 1, elements->bytes, file);
    }
}

static bool write_op(struct log_reader *reader, struct export_dir *folder, const struct op *op,
                     struct counts *counts, GError **error)
{
    for (enum side side = INPUTS; side < SIDES; side++) {
        for (unsigned i = 0; i < op->counts[side]; i++) {
            const struct array *array = &op->arrays[side][i];
            struct elements elements;
            g_autofree void *values = log_reader_values(reader, array, &elements);
            if (!values) {
                counts->not_kept += array->missing != MISSING_ABSENT;
                continue;
            }
            g_autofree char *stem =
                g_strdup_printf("%06" PRId64 "-%s-%s%u", op->id, op->name, side_noun(side), i);
            FILE *file = export_dir_add(folder, stem, ".npy", error);
            if (!file)
                return false;
            write_array(file, array->layout, &elements, counts);
        }
    }
    return true;
}

bool export_npy(const struct export_request *request, GError **error)
{
    const char *path = request->output ?: "arrays";
    g_autoptr(ExportDir) folder = export_folder(path, error);
    struct counts counts = {0};
    bool written = folder;
    for (const struct op *op; written && (op = export_next(request));)
        written = write_op(request->reader, folder, op, &counts, error);
    if (!written || !export_check(request, error))
        return false;
    if (!counts.written && counts.not_kept)
        return fail(error,
                    "%s kept no values of these ops; record them with oplog-bpf --values full",
                    log_reader_path(request->reader));
    if (!counts.written)
        return export_refuse_no_ops(request, error);
    if (!export_dir_commit(folder, error))
        return false;
    g_autofree char *arrays = text_count(counts.written, "array");
    cli_say("%s in %s", arrays, path);
    cli_say_count(counts.not_kept, "array", "left out, since the log has no values");
    cli_say_count(counts.widened, "array", "of bfloat16, which NumPy lacks, widened to float32");
    cli_say_count(counts.altered, "array", "of strings with U+FFFD for bytes that are not UTF-8");
    return true;
}
