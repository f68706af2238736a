#include "base/cli.h"
#include "base/text.h"
#include "reports/shell/aot/commands.h"
#include "reports/shell/aot/selection.h"
#include "reports/shell/aot/wording.h"
#include "reports/shell/dismiss.h"
#include "reports/shell/render/table.h"

static const char *const actions[] = {"check", "rm", NULL};

static bool matches(const struct request *request, const struct aot_selection *selection,
                    const struct aot_warning *warning)
{
    char *const *names = request_values(request, "name");
    const struct aot_selection by_name = {.packages = (GStrv)names};
    return text_matches_any(request_values(request, "kind"),
                            aot_warning_kind_names[warning->kind]) &&
           aot_selection_passes_name(selection, warning->subject ?: "") &&
           aot_selection_passes_name(&by_name, warning->subject ?: "");
}

static void show(const struct request *request, struct table *table, struct json *out, guint number)
{
    const struct open_cache *open = request->log->aot;
    const struct aot_warning *warning =
        &g_array_index(open->warnings, struct aot_warning, number - 1);
    g_autofree char *message = aot_warning_text(open->cache, warning);
    if (!request->json) {
        table_add(table, STYLE_HEADING, "%u", number);
        table_add(table, STYLE_KIND, "%s", aot_warning_kind_names[warning->kind]);
        table_add(table, STYLE_PLAIN, "%s", message);
        return;
    }
    json_begin_object(out, NULL);
    json_add_integer(out, "id", number);
    json_add_text(out, "kind", aot_warning_kind_names[warning->kind]);
    json_add_text(out, "message", message);
    json_add_text(out, "name", warning->subject);
    json_add_integer(out, "count", warning->count);
    json_end(out);
}

/* Returns how many the limit leaves out. */
static int64_t list(const struct request *request, const struct aot_selection *selection,
                    bool checks, int64_t most)
{
    const struct open_cache *open = request->log->aot;
    g_autoptr(Json) out = json_new_array();
    g_autoptr(Table) table = TABLE(0, ">", "", "");
    int64_t counts[AOT_WARNING_KINDS] = {0}, matching = 0, over = 0;
    for (guint number = 1; number <= open->warnings->len; number++) {
        const struct aot_warning *warning =
            &g_array_index(open->warnings, struct aot_warning, number - 1);
        if ((warning->kind >= AOT_WARNING_REFUSED && !checks) ||
            !matches(request, selection, warning) ||
            (g_hash_table_contains(open->dismissed, GUINT_TO_POINTER(number)) &&
             !request_flag(request, "all")))
            continue;
        matching++;
        if (counts[warning->kind]++ < most)
            show(request, table, out, number);
        else
            over++;
    }
    if (request->json)
        json_print(out);
    else if (!matching)
        terminal_line("%s", open->warnings->len ? "No warning matches." : "No warnings.");
    return over;
}

static bool warning(struct request *request, GError **error)
{
    char **words = request->operands;
    const struct open_cache *open = request->log->aot;
    if (g_strcmp0(words[0], "rm") == 0)
        return dismiss_warnings(request, words + 1, open->warnings->len, open->dismissed, "cache",
                                error);
    bool checks = g_strcmp0(words[0], "check") == 0;
    words += checks;
    int64_t most = INT64_MAX;
    if (words[0] &&
        (words[1] || !g_ascii_string_to_signed(words[0], 10, 0, INT64_MAX, &most, NULL)))
        return fail(error, "warning takes check, rm ID or a limit, not '%s'; see help warning",
                    words[1] ?: words[0]);
    g_auto(AotSelection) selection = {0};
    if (!aot_selection_parse(request, &selection, error))
        return false;
    int64_t over = list(request, &selection, checks || request_flag(request, "kind"), most);
    fflush(stdout);
    cli_say_count(over, "more warning", "left out by the limit");
    const struct aot_cache *cache = selection.cache;
    if (!aot_file_of(cache, AOT_PARENT_MAP) && !aot_file_of(cache, AOT_MAP))
        cli_say(
            "the JVM names the classes that it skipped in the map's .0 file, which is not loaded");
    if (aot_file_of(cache, AOT_PARENT_LOG) && !aot_file_of(cache, AOT_TRAINING_LOG))
        cli_say(
            "the training log, which is not loaded, may show most reverted entries resolved again");
    if (checks && !aot_file_of(cache, AOT_PRODUCTION_LOG))
        cli_say("without the production log, the use of the cache is not checked");
    if (checks && !aot_file_of(cache, AOT_MAP))
        cli_say("without the map, the training is not checked");
    return true;
}

const struct command aot_command_warning = {
    .name = "warning",
    .operands = "[check] [N] | rm ID...",
    .summary =
        "List the JVM's warnings about the AOT cache, at most N of a kind; check adds oplog's",
    .details = "mixed      files that come from different runs\n"
               "skipped    a class that the JVM left out, and its reason\n"
               "reverted   a class with entries in its constant pool that stayed unresolved\n"
               "refused    production did not use the cache\n"
               "jdk        a JDK that does not notice a changed jar\n"
               "uncached   the packages with the most classes that production had to load\n"
               "untrained  those with the most methods that ran, but were never compiled\n",
    .examples = "warning 5\nwarning check --exclude java,jdk,sun\nwarning --kind uncached\n",
    .options =
        (const struct option[]){
            {"kind", 'k', "KIND", "Only warnings of this kind", .choices = aot_warning_kind_names},
            {.name = "all", .letter = 'a', .help = "Show those that were dismissed too"},
            {.name = "name", .value = "NAME", .help = "The same as --class", .topic = TOPIC_CLASS},
            {0}},
    .more_options = aot_selection_options + 1,
    .words = actions,
    .most_operands = -1,
    .reads_cache = true,
    .run = warning,
};
