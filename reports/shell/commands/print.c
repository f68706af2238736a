#include "reports/common/json.h"
#include "reports/common/parameter_text.h"
#include "reports/shell/commands.h"
#include "reports/shell/interrupt.h"
#include "reports/shell/render/grid.h"
#include "reports/shell/render/histogram.h"
#include "reports/shell/render/show.h"

#include <inttypes.h>
#include <string.h>

enum { DEFAULT_BINS = 10 };

struct choice {
    enum side side;
    unsigned position;
    char *slice;
};

static void choice_clear(struct choice *choice)
{
    g_free(choice->slice);
}

/* With no array named, it is the first output, or the first input of an op that has no outputs. */
static bool parse_choice(const char *text, const struct op *op, struct choice *choice,
                         GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple(
        "^[ .]*(?:(in|out)(?:puts?)? *(\\d{0,9}))? *(?:\\[(.*)\\])?()$", text, G_REGEX_RAW, 0);
    bool is_parsed = g_strv_length(parts) > 4;
    if (text[0] && !is_parsed)
        return fail(error, "'%s' is not an array; write in0, out0, or out0[2, :5]", text);
    bool is_input = is_parsed && parts[1][0] ? parts[1][0] == 'i' : !op->counts[OUTPUTS];
    *choice = (struct choice){is_input ? INPUTS : OUTPUTS,
                              is_parsed ? g_ascii_strtoull(parts[2], NULL, 10) : 0,
                              g_strdup(is_parsed ? parts[3] : "")};
    unsigned count = op->counts[choice->side];
    return choice->position < count ||
           fail(error, "op %" PRId64 " has no %s %u; it has %u, counted from 0", op->id,
                side_noun(choice->side), choice->position, count);
}

static bool refuse_values(const struct op *op, const struct choice *choice, GError **error)
{
    const struct array *array = &op->arrays[choice->side][choice->position];
    if (array->missing && array->missing != MISSING_OMITTED)
        return fail(error, "%s %u of op %" PRId64 " has no values: it is marked %s",
                    side_noun(choice->side), choice->position, op->id,
                    missing_name(array->missing));
    return fail(error,
                "the values of op %" PRId64 " were not kept; record again with oplog-bpf "
                "--values full --from %" PRId64 " --to %" PRId64,
                op->id, op->id, op->id);
}

static void print_as_json(const struct op *op, const struct choice *choice,
                          const struct slice *slice, int bins)
{
    g_autoptr(Json) out = json_new_object();
    json_add_integer(out, "id", op->id);
    json_add_text(out, "side", side_noun(choice->side));
    json_add_integer(out, "position", choice->position);
    json_add_text(out, "dtype", slice->elements->dtype->name);
    layout_append_list(json_member(out, "shape"), slice->shape, slice->rank);
    if (bins) {
        histogram_show(slice, bins, out);
    } else {
        json_begin_array(out, "values");
        for (int64_t i = 0; i < slice->length && !interrupt_pending(); i++) {
            elements_append_json(json_member(out, NULL), slice->elements, slice_index(slice, i));
            json_spill(out);
        }
        json_end(out);
    }
    if (!interrupt_pending())
        json_print(out);
}

static void print_heading(const struct op *op, const struct choice *choice)
{
    g_autoptr(GString) type = g_string_new(NULL);
    show_append_array(type, &op->arrays[choice->side][choice->position]);
    terminal_print(STYLE_PLAIN, "op %" PRId64 " ", op->id);
    terminal_print(STYLE_NAME, "%s", op->name);
    terminal_print(STYLE_PLAIN, ", %s %u: ", side_noun(choice->side), choice->position);
    terminal_print(STYLE_KIND, "%s", type->str);
    terminal_line("%s%s%s", *choice->slice ? ", at [" : "", choice->slice,
                  *choice->slice ? "]" : "");
}

/* A slice of one element is named exactly, and any other by its whole array. */
static void print_parameters(struct log_reader *reader, const struct op *op,
                             const struct array *array, const struct slice *slice)
{
    bool is_element = slice->length == 1;
    g_autofree char *text = is_element ? parameter_text(reader, op, array, slice_index(slice, 0))
                                       : parameter_range_text(reader, op, array);
    if (text)
        terminal_line("%s %s", is_element ? "this element is" : "the array holds", text);
}

static bool print_choice(const struct request *request, const struct op *op,
                         const struct choice *choice, int bins, GError **error)
{
    const struct array *array = &op->arrays[choice->side][choice->position];
    struct elements elements;
    g_autofree void *values = log_reader_values(request->reader, array, &elements);
    struct slice slice;
    if (!values)
        return refuse_values(op, choice, error);
    if (bins && elements.dtype->kind == DTYPE_STRING)
        return fail(error, "strings have no histogram");
    if (!slice_parse(choice->slice, array->layout, &slice, error))
        return false;
    slice.elements = &elements;
    if (request->json) {
        print_as_json(op, choice, &slice, bins);
        return true;
    }
    print_heading(op, choice);
    print_parameters(request->reader, op, array, &slice);
    if (bins)
        histogram_show(&slice, bins, NULL);
    else
        grid_print(&slice, request_flag(request, "all"));
    return true;
}

/* As JSON it is one line for each. */
static bool print_all(const struct request *request, const struct op *op, int bins, GError **error)
{
    if (!op->counts[INPUTS] && !op->counts[OUTPUTS])
        return fail(error, "op %" PRId64 " has no inputs; describe shows its arguments", op->id);
    for (enum side side = INPUTS; side < SIDES; side++)
        for (unsigned i = 0; i < op->counts[side]; i++)
            if (op->arrays[side][i].missing != MISSING_ABSENT &&
                !print_choice(request, op, &(struct choice){side, i, ""}, bins, error))
                return false;
    return true;
}

static bool print(struct request *request, GError **error)
{
    int64_t bins = request_flag(request, "histogram") ? DEFAULT_BINS : 0;
    if (!request_number(request, "bins", &bins, error))
        return false;
    if (request_flag(request, "bins") && (bins < 1 || bins > MOST_BINS))
        return fail(error, "--bins takes a number from 1 to %d", MOST_BINS);
    g_autofree char *typed = g_strjoinv(" ", request->operands);
    bool takes_stop = request->stopped_op != NO_OP && !g_ascii_isdigit(typed[0]);
    if (!typed[0] && !takes_stop)
        return fail(error, "print takes an op's id and one of its arrays, as in: print 17 out0");
    g_autofree char *text = takes_stop
                                ? g_strdup_printf("%" PRId64 " %s", request->stopped_op, typed)
                                : g_strdup(typed);
    g_autofree char *id = g_strndup(text, strcspn(text, " .["));
    g_autoptr(Op) op = request_op(request, id, error);
    if (op && !typed[0])
        return print_all(request, op, (int)bins, error);
    __attribute__((cleanup(choice_clear))) struct choice choice = {0};
    return op && parse_choice(g_strchug(text + strlen(id)), op, &choice, error) &&
           print_choice(request, op, &choice, (int)bins, error);
}

const struct command command_print = {
    .name = "print",
    .operands = "[ID] [inN|outN][[SLICE]]",
    .summary = "Show an array or a slice of it, as NumPy would, or its histogram",
    .details =
        "An input is shown as it was before the op. With no array named, it is out0.\n"
        "At a breakpoint the id may be left out, and print alone shows all the op's arrays.\n",
    .examples = "print 17\nprint 17 in1[0, :5]\nprint 17 out0[..., ::2] --histogram\n",
    .options =
        (const struct option[]){
            {.name = "all",
             .letter = 'a',
             .help = "Show every element, and not only the edges of a large array"},
            {.name = "histogram", .help = "Show a histogram"},
            {.name = "bins", .value = "N", .help = "Show one with N bins (10)"},
            {0},
        },
    .most_operands = -1,
    .reads_log = true,
    .run = print,
};
