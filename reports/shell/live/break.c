/* The commands that set and change breakpoints. */
#include "analysis/query/filter.h"
#include "base/text.h"
#include "reports/common/json.h"
#include "reports/shell/commands.h"
#include "reports/shell/filters.h"
#include "reports/shell/render/table.h"
#include "store/read/open.h"

/* Counts cross the socket as doubles. */
#define MOST_IGNORED (1LL << 52)

/* Class files are not read, so only an op can show that a line exists and runs any. */
static bool is_pending(const struct breakpoint *breakpoint, struct log_reader *reader)
{
    if (breakpoint->hits || breakpoint->kind == BREAK_NONFINITE)
        return false;
    if (!reader)
        return true;
    g_auto(LineRange) line_range = {0};
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof line_range);
    char *names[] = {breakpoint->subject, NULL};
    struct filter filter = FILTER_ALL;
    if (breakpoint->kind == BREAK_OP)
        filter.names = names;
    else if (breakpoint->kind == BREAK_LAYER)
        filter.layers = names;
    else if (line_range_parse(breakpoint->subject, &line_range, NULL))
        filter.line_ranges = g_array_append_val(places, line_range);
    return !filters_pass_any(&filter, reader);
}

static int64_t left_to_ignore(const struct breakpoint *breakpoint)
{
    return MAX(breakpoint->ignored_hits - breakpoint->hits, 0);
}

static void add_json(struct json *out, const struct breakpoint *breakpoint, bool pending)
{
    json_begin_object(out, NULL);
    json_add_integer(out, "number", breakpoint->number);
    json_add_text(out, "kind", break_kind_name(breakpoint->kind));
    json_add_text(out, "subject", breakpoint->subject[0] ? breakpoint->subject : NULL);
    json_add_text(out, "condition", breakpoint->condition[0] ? breakpoint->condition : NULL);
    json_add_flag(out, "enabled", breakpoint->is_enabled);
    json_add_flag(out, "pending", pending);
    json_add_integer(out, "hits", breakpoint->hits);
    json_add_integer(out, "ignore", left_to_ignore(breakpoint));
    json_end(out);
}

static void add_row(struct table *table, const struct breakpoint *breakpoint, bool pending)
{
    table_add(table, STYLE_PLAIN, "%d", breakpoint->number);
    static const struct {
        const char *prefix, *pending;
    } kinds[] = {
        [BREAK_LINE] = {"", "pending: that line has run no op yet"},
        [BREAK_OP] = {"op ", "pending: no such op has run yet"},
        [BREAK_NONFINITE] = {"nonfinite", ""},
        [BREAK_LAYER] = {"layer ", "pending: no such layer has run an op yet"},
    };
    table_add(table, STYLE_NAME, "%s%s%s%s", kinds[breakpoint->kind].prefix, breakpoint->subject,
              breakpoint->condition[0] ? " " : "", breakpoint->condition);
    table_add(table, breakpoint->is_enabled ? STYLE_GOOD : STYLE_PLAIN, "%s",
              breakpoint->is_enabled ? "enabled" : "disabled");
    table_add_count(table, breakpoint->hits);
    table_add_count(table, left_to_ignore(breakpoint));
    table_add(table, STYLE_KIND, "%s", pending ? kinds[breakpoint->kind].pending : "");
}

/* Tells the recorder of any change, and shows one breakpoint; or with 0, all. */
static void show(const struct request *request, int number)
{
    struct live *live = request->session->live;
    live_tell(live, LIVE_NOTHING);
    g_autoptr(LogReader) reader = live->log ? log_reader_open(live->log, NULL) : NULL;
    g_autoptr(Json) out = json_new_array();
    g_autoptr(Table) table = request->json || !live->breakpoints->len
                                 ? NULL
                                 : TABLE(0, ">", "breakpoint", "", ">hits", ">ignore", "");
    for (guint i = 0; i < live->breakpoints->len; i++) {
        const struct breakpoint *each = &g_array_index(live->breakpoints, struct breakpoint, i);
        if (number && each->number != number)
            continue;
        if (table)
            add_row(table, each, is_pending(each, reader));
        else
            add_json(out, each, is_pending(each, reader));
    }
    if (request->json)
        json_print(out);
    else if (!table)
        terminal_line("No breakpoints.");
}

static bool parse_subject(char **words, struct breakpoint *breakpoint, GError **error)
{
    breakpoint->kind = g_str_equal(words[0], "op")          ? BREAK_OP
                       : g_str_equal(words[0], "layer")     ? BREAK_LAYER
                       : g_str_equal(words[0], "nonfinite") ? BREAK_NONFINITE
                                                            : BREAK_LINE;
    const char *subject = breakpoint->kind == BREAK_LINE ? words[0] : words[1] ?: "";
    g_auto(LineRange) line_range = {0};
    if (breakpoint->kind == BREAK_OP || breakpoint->kind == BREAK_LAYER
            ? !subject[0]
            : words[1] || (subject[0] && !strpbrk(subject, ".:")))
        return fail(error,
                    "break takes FILE:LINE, op NAME, layer NAME or nonfinite; see help break");
    if (breakpoint->kind == BREAK_LINE && !line_range_parse(subject, &line_range, error))
        return false;
    breakpoint->subject = g_strdup(subject);
    return true;
}

/* The request's filters, as words again. */
static char *condition_of(const struct request *request)
{
    GString *text = g_string_new(NULL);
    for (const struct option *option = filter_options; option->name; option++) {
        for (char *const *value = request_values(request, option->name); value && *value; value++) {
            g_autofree char *word = text_for_shell(*value);
            g_string_append_printf(text, "%s--%s %s", text->len ? " " : "", option->name, word);
        }
    }
    return g_string_free(text, FALSE);
}

static bool set(struct request *request, GError **error)
{
    struct live *live = request->session->live;
    struct breakpoint breakpoint = {.is_enabled = true};
    g_auto(Filter) filter = FILTER_ALL;
    if (!request_number(request, "ignore", &breakpoint.ignored_hits, error) ||
        !filters_parse(request, &filter, error))
        return false;
    if (request->operands[0]) {
        if (!parse_subject(request->operands, &breakpoint, error))
            return false;
        breakpoint.condition = condition_of(request);
        breakpoint.number = ++live->last_breakpoint;
        breakpoint.ignored_hits = MIN(breakpoint.ignored_hits, MOST_IGNORED);
        g_array_append_val(live->breakpoints, breakpoint);
    } else if (request_flag(request, "ignore")) {
        return fail(error, "--ignore goes with a new breakpoint; for an old one: ignore NUMBER N");
    } else if (filters_given(request)) {
        return fail(error, "say where to stop too; for any op: break op '*' --iteration 5");
    }
    show(request, breakpoint.number);
    return true;
}

static struct breakpoint *find(const struct live *live, const char *word, GError **error)
{
    gint64 number;
    struct breakpoint *breakpoint = g_ascii_string_to_signed(word, 10, 1, G_MAXINT, &number, NULL)
                                        ? live_breakpoint(live, (int)number)
                                        : NULL;
    if (!breakpoint)
        error_set(error, "there is no breakpoint '%s'; break lists them", word);
    return breakpoint;
}

static bool change(struct request *request, GError **error)
{
    struct live *live = request->session->live;
    g_autoptr(GHashTable) chosen = g_hash_table_new(NULL, NULL);
    for (char **word = request->operands; *word; word++) {
        const struct breakpoint *breakpoint = find(live, *word, error);
        if (!breakpoint)
            return false;
        g_hash_table_add(chosen, GINT_TO_POINTER(breakpoint->number));
    }
    for (guint i = live->breakpoints->len; i-- > 0;) {
        struct breakpoint *each = &g_array_index(live->breakpoints, struct breakpoint, i);
        if (request->operands[0] && !g_hash_table_contains(chosen, GINT_TO_POINTER(each->number)))
            continue;
        each->is_enabled = request->command == &command_enable;
        if (request->command == &command_delete)
            g_array_remove_index(live->breakpoints, i);
    }
    show(request, 0);
    return true;
}

static bool ignore(struct request *request, GError **error)
{
    struct live *live = request->session->live;
    char **words = request->operands;
    gint64 count;
    if (!words[0] || !words[1] ||
        !g_ascii_string_to_signed(words[1], 10, 0, MOST_IGNORED, &count, NULL))
        return fail(error, "ignore takes a breakpoint's number and a count, as in: ignore 1 100");
    struct breakpoint *breakpoint = find(live, words[0], error);
    if (!breakpoint)
        return false;
    live_tell(live, LIVE_NOTHING);
    breakpoint->ignored_hits = breakpoint->hits + count;
    show(request, breakpoint->number);
    return true;
}

const struct command command_break = {
    .name = "break",
    .operands = "[FILE:LINE | op NAME | layer NAME | nonfinite]",
    .summary = "Set a breakpoint for run and attach, or list them",
    .details =
        "It stops one thread: before an op that has that line on its stack, before an op of\n"
        "that name or layer (globs), or after an op that makes a NaN or Inf out of inputs with\n"
        "none.\n",
    .examples = "break Demo.java:27\nbreak op 'conv*' --ignore 10\n"
                "break layer middle --iteration 4\nbreak nonfinite\nbreak\n",
    .options =
        (const struct option[]){
            {.name = "ignore",
             .value = "N",
             .help = "Count its first N hits, and do not stop at them"},
            {.name = "iteration", .value = "N[-M]", .help = "Stop only in these iterations"},
            {"phase", 0, "PHASE", "Stop only in this phase", .choices = phase_names},
            {.name = "variable",
             .value = "GLOB",
             .help = "Stop only at this SameDiff variable",
             .topic = TOPIC_VARIABLE},
            {.name = "test",
             .value = "GLOB",
             .help = "Stop only in this test",
             .topic = TOPIC_TEST},
            {0},
        },
    .topic = TOPIC_SOURCE_FILE,
    .words = (const char *const[]){"op", "layer", "nonfinite", NULL},
    .most_operands = 2,
    .run = set,
};

const struct command command_enable = {
    .name = "enable",
    .operands = "[NUMBER...]",
    .summary = "Enable these breakpoints, or all",
    .examples = "enable 1\n",
    .most_operands = -1,
    .run = change,
};

const struct command command_disable = {
    .name = "disable",
    .operands = "[NUMBER...]",
    .summary = "Disable these breakpoints, or all",
    .examples = "disable 1 2\n",
    .most_operands = -1,
    .run = change,
};

const struct command command_delete = {
    .name = "delete",
    .operands = "[NUMBER...]",
    .summary = "Delete these breakpoints, or all",
    .examples = "delete 1\n",
    .most_operands = -1,
    .run = change,
};

const struct command command_ignore = {
    .name = "ignore",
    .operands = "NUMBER COUNT",
    .summary = "Do not stop at a breakpoint's next hits",
    .examples = "ignore 1 100\n",
    .most_operands = 2,
    .run = ignore,
};
