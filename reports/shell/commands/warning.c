#include "base/cli.h"
#include "base/text.h"
#include "reports/common/json.h"
#include "reports/common/op_json.h"
#include "reports/common/scope_text.h"
#include "reports/shell/commands.h"
#include "reports/shell/dismiss.h"
#include "reports/shell/filters.h"
#include "reports/shell/render/show.h"

#include <inttypes.h>

enum { EXIT_WARNED = 1, EXIT_UNCHECKED = 3 };

static const char *const actions[] = {"check", "rm", NULL};

static bool matches(const struct request *request, struct filter filter,
                    const struct warning *warning)
{
    bool found = !filters_given(request);
    if (!found && warning->op >= filter.first && warning->op <= filter.last) {
        filter.first = filter.last = warning->op;
        found = filters_pass_any(&filter, request->reader);
    }
    return found &&
           text_matches_any(request_values(request, "kind"), warning_kind_name(warning->kind));
}

static void add_warning(const struct request *request, struct op_json *json, struct json *out,
                        const struct warning *warning)
{
    g_autoptr(Op) op = log_reader_op(request->reader, warning->op);
    json_begin_object(out, NULL);
    json_add_integer(out, "id", log_cache_number(request->log->log_cache, warning));
    json_add_text(out, "kind", warning_kind_name(warning->kind));
    json_add_text(out, "message", log_cache_message(request->log->log_cache, warning));
    json_add_integer(out, "repeats", warning->repeats);
    if (op)
        op_json_add(json, out, "op", op);
    else
        json_add_null(out, "op");
    json_end(out);
}

static void print_frame(struct log_reader *reader, const char *word, const struct frame *frame)
{
    g_autofree char *text = frame_text(frame);
    g_autofree char *source = show_source(reader, frame);
    terminal_line("    %s %s%s%s", word, text, source ? "  " : "", source ?: "");
}

static void print_warning(const struct request *request, const struct warning *warning)
{
    g_autoptr(Op) op = log_reader_op(request->reader, warning->op);
    terminal_print(STYLE_HEADING, "%-3u ", log_cache_number(request->log->log_cache, warning));
    terminal_print(STYLE_KIND, "%s", warning_kind_name(warning->kind));
    if (op) {
        terminal_print(STYLE_PLAIN, "  op %" PRId64 " ", op->id);
        terminal_print(STYLE_NAME, "%s", op->name);
        g_autofree char *scope = scope_text(op);
        if (scope)
            terminal_print(STYLE_PLAIN, " %s", scope);
        g_autofree char *process = process_text(op->thread->process);
        if (op->thread->process->executor || log_reader_run(request->reader)->processes->len > 1)
            terminal_print(STYLE_PLAIN, " of %s", process);
    }
    g_autofree char *repeats = text_count(warning->repeats, "more time");
    if (warning->repeats)
        terminal_print(STYLE_PLAIN, ", and %s", repeats);
    terminal_newline();
    g_auto(GStrv) lines = g_strsplit(log_cache_message(request->log->log_cache, warning), "\n", -1);
    for (char **line = lines; *line; line++) {
        terminal_print(STYLE_PROBLEM, "    %s", *line);
        terminal_newline();
    }
    const struct frame *own = op ? stack_headline(op->stack) : NULL;
    if (own)
        print_frame(request->reader, "at", own);
    if (own && stack_site(op->stack) && stack_site(op->stack) != own)
        print_frame(request->reader, "in", stack_site(op->stack));
    g_autofree char *test = op ? test_text(op->test) : NULL;
    if (test)
        terminal_line("    in the test %s", test);
}

/* Returns how many there are, with those that the limit leaves out. */
static int64_t list(const struct request *request, const struct filter *filter, int64_t most)
{
    struct log_cache *log_cache = request->log->log_cache;
    const struct warnings *warnings = &log_cache->warnings;
    g_autoptr(OpJson) json = op_json_new(request->reader, NULL);
    g_autoptr(Json) out = json_new_array();
    int64_t counts[WARNING_KINDS] = {0}, matching = 0, over = 0, dismissed = 0;
    for (guint i = 0; i < warnings->found->len && log_reader_check(request->reader, NULL); i++) {
        const struct warning *warning = &g_array_index(warnings->found, struct warning, i);
        if (!matches(request, *filter, warning))
            continue;
        matching++;
        if (log_cache_is_dismissed(log_cache, warning) && !request_flag(request, "all"))
            dismissed++;
        else if (counts[warning->kind]++ >= most)
            over++;
        else if (request->json)
            add_warning(request, json, out, warning);
        else
            print_warning(request, warning);
    }
    if (request->json) {
        json_print(out);
    } else if (matching == dismissed) {
        terminal_print(warnings->found->len ? STYLE_PLAIN : STYLE_GOOD, "%s",
                       matching || !warnings->found->len ? "No warnings." : "No warning matches.");
        terminal_newline();
    }
    fflush(stdout);
    cli_say_count(over, "more warning", "left out by the limit");
    cli_say_count(dismissed, "dismissed warning", "left out; --all shows them");
    cli_say_count(warnings->without_values, "op",
                  "could not be checked for indexes out of range, for want of values");
    cli_say_count(
        warnings->without_summary, "array",
        "could not be checked for NaN and Inf, or for how training goes, for want of a summary");
    cli_say_count(warnings->without_length, "array",
                  "could not be checked against a buffer, for want of its length");
    return matching - dismissed;
}

static bool warning(struct request *request, GError **error)
{
    char **words = request->operands;
    bool dismisses = g_strcmp0(words[0], "rm") == 0;
    words += words[0] && g_strv_contains(actions, words[0]);
    int64_t most = INT64_MAX;
    if (!dismisses && words[0] &&
        (words[1] || !g_ascii_string_to_signed(words[0], 10, 0, INT64_MAX, &most, NULL)))
        return fail(error, "warning takes check, rm ID or a limit, not '%s'; see help warning",
                    words[1] ?: words[0]);
    g_auto(Filter) filter = FILTER_ALL;
    if (!filters_parse(request, &filter, error))
        return false;
    struct log_cache *log_cache = request->log->log_cache;
    log_cache_check(log_cache, request->reader);
    if (!log_reader_check(request->reader, error))
        return false;
    if (dismisses)
        return dismiss_warnings(request, words, g_hash_table_size(log_cache->numbers),
                                log_cache->dismissed, "log", error);
    int64_t count = list(request, &filter, most);
    bool is_unchecked =
        log_cache->warnings.without_summary || log_reader_last_op(request->reader) == NO_OP;
    if (request_flag(request, "fail"))
        request->exit_status = count ? EXIT_WARNED : is_unchecked ? EXIT_UNCHECKED : EXIT_SUCCESS;
    return true;
}

const struct command command_warning = {
    .name = "warning",
    .operands = "[check] [N] | rm ID...",
    .summary = "Find and list the run's problems, at most N of a kind; or dismiss some",
    .details = "nonfinite  the op that made a NaN or Inf, or the first to receive one from Java\n"
               "bounds     a view that reaches past its buffer, or an index out of range\n"
               "failure    an op that reported an error\n"
               "crash      an op in which the JVM died\n"
               "hang       an op that did not return\n"
               "lost       what should be in the log and is not\n"
               "diverging  a loss, gradients or weights that grow step after step\n"
               "vanishing  gradients that shrink to nothing through the layers\n"
               "dead       a layer that gives only zeros\n"
               "saturated  a softmax, sigmoid or tanh that is stuck at its ends\n"
               "labels     labels that do not fit the loss\n"
               "constant   an op whose result cannot depend on its input\n"
               "leak       memory that an op or a line leaves behind for good\n"
               "stale      an array whose memory was freed or handed out again; needs --memory\n"
               "race       two threads' ops on the same elements at once, one of which writes\n",
    .examples = "warning check\nwarning check --fail\nwarning 3 --kind nonfinite --class "
                "app\nwarning rm 2\n",
    .options =
        (const struct option[]){
            {"kind", 'k', "KIND", "Only warnings of this kind", .choices = warning_kind_names},
            {.name = "all", .letter = 'a', .help = "Show those that were dismissed too"},
            {.name = "fail",
             .help = "Exit with 1 if there is any, or with 3 if summaries are lacking"},
            {0},
        },
    .more_options = filter_options,
    .words = actions,
    .most_operands = -1,
    .reads_log = true,
    .run = warning,
};
