#include "reports/shell/commands.h"
#include "reports/shell/filters.h"
#include "reports/shell/find/array_files.h"
#include "reports/shell/find/matches.h"
#include "reports/shell/render/progress.h"

#include <math.h>

enum { EXIT_NO_MATCH = 1 };

static bool parse_tolerance(const char *text, double *tolerance, GError **error)
{
    char *end = NULL;
    *tolerance = text ? g_ascii_strtod(text, &end) : TOLERANCE_BY_TYPE;
    if (text && (end == text || *end || !isfinite(*tolerance) || *tolerance < 0))
        return fail(error, "--rtol takes a number from 0, such as 1e-4, and not '%s'", text);
    return true;
}

static bool read_operands(char *const *operands, struct array_files *files, GError **error)
{
    if (!operands[0])
        return fail(error, "find needs a .npy file, a .npz file or a folder of them");
    for (; *operands; operands++) {
        g_autofree char *path = session_expand_path(*operands);
        if (!array_files_add(files, path, error))
            return false;
    }
    return true;
}

static bool search(struct request *request, const struct filter *filter, double tolerance,
                   GArray *wanted, GError **error)
{
    struct progress *progress = progress_start(request->reader, "searching");
    bool has_summaries = nearest_find(request->reader, filter, tolerance,
                                      (struct nearest *)wanted->data, wanted->len);
    progress_end(progress);
    if (has_summaries)
        return log_reader_check(request->reader, error);
    if (!filters_pass_any(filter, request->reader))
        return fail(error, "%s has no ops%s", request->log->path,
                    filters_given(request) ? " that pass those filters" : "");
    return fail(error,
                "%s has no values or summaries of these ops; record with oplog-bpf --values full",
                request->log->path);
}

static bool find(struct request *request, GError **error)
{
    g_auto(Filter) filter = FILTER_ALL;
    g_auto(ArrayFiles) files = array_files_new();
    double tolerance;
    if (!filters_parse(request, &filter, error) ||
        !parse_tolerance(request_value(request, "rtol"), &tolerance, error) ||
        !read_operands(request->operands, &files, error))
        return false;

    g_autoptr(GArray) wanted = g_array_new(FALSE, FALSE, sizeof(struct nearest));
    for (guint i = 0; i < files.arrays->len; i++) {
        const struct npy_array *array = files.arrays->pdata[i];
        if (array->elements.length)
            g_array_append_vals(
                wanted, &(struct nearest){.layout = &array->layout, .elements = &array->elements},
                1);
    }
    if (!wanted->len)
        return fail(error, "there is nothing to find: no array that was given holds real numbers");
    if (!search(request, &filter, tolerance, wanted, error))
        return false;

    g_autoptr(Matches) matches = matches_new(request->reader, files.arrays, wanted);
    if (!log_reader_check(request->reader, error))
        return false;
    if (request->json)
        matches_print_json(matches);
    else
        matches_print(matches);
    request->exit_status = matches_are_complete(matches) ? EXIT_SUCCESS : EXIT_NO_MATCH;
    return true;
}

const struct command command_find = {
    .name = "find",
    .operands = "FILE.npy|FILE.npz|FOLDER...",
    .summary = "Find the recorded array nearest to each of NumPy's, and the first with no match",
    .details =
        "Give it another framework's results, layer by layer. It tries other orders of the\n"
        "axes, such as NHWC for NCHW, and flattened shapes. The error is the L2 distance over\n"
        "the larger norm. The exit status is 1 if an array has no match.\n",
    .examples =
        "find activations.npz\nfind saved/ --phase inference\nfind logits.npy --rtol 1e-5\n",
    .options =
        (const struct option[]){
            {.name = "rtol",
             .value = "X",
             .help = "Match below this error (0.001; more for 16 bits, and 0 for integers)"},
            {0},
        },
    .more_options = filter_options,
    .topic = TOPIC_PATH,
    .most_operands = -1,
    .reads_log = true,
    .run = find,
};
