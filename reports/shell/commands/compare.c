#include "reports/compare/command_line.h"
#include "reports/compare/views.h"
#include "reports/replay/replaying.h"
#include "reports/shell/commands.h"
#include "reports/shell/interrupt.h"

/* A name that is not loaded is taken for a path. */
static char *path_of(const struct session *session, char *name)
{
    const struct log *log = session_find(session, name, NULL);
    return log ? log->path : name;
}

static bool compare(struct request *request, GError **error)
{
    const struct session *session = request->session;
    const GPtrArray *logs = session->logs;
    char **names = request->operands;
    guint given = g_strv_length(names);
    const char *only[RUNS] = {request_value(request, "a-only"), request_value(request, "b-only")};
    bool is_within = given == 0 && logs->len == 1 && (only[A] || only[B]);
    if (given == 0 ? logs->len != RUNS && !is_within : given == 1 && !session->current)
        return fail(error, "compare takes two logs, unless just two are loaded; see help compare");
    char *paths[RUNS];
    for (guint run = A; run < RUNS; run++)
        paths[run] = given == 0           ? ((struct log *)logs->pdata[is_within ? 0 : run])->path
                     : run + given < RUNS ? session->current->path
                                          : path_of(session, names[run + given - RUNS]);
    struct comparison_options how = {.goes_on = interrupt_allows,
                                     .shows_progress = progress_of_comparison};
    g_auto(Filter) a = FILTER_ALL;
    g_auto(Filter) b = FILTER_ALL;
    if (!tolerance_parse(request_value(request, "rtol"), request_value(request, "atol"),
                         &how.tolerance, error) ||
        !parts_parse(only, (struct filter *[]){&a, &b}, &how, error))
        return false;
    const char *accept = request_value(request, "accept");
    g_autoptr(AcceptFile) accepted = accept ? accept_file_read(accept, error) : NULL;
    if (accept && !accepted)
        return false;
    g_autoptr(Replaying) replaying = how.verifier =
        request_flag(request, "replay") ? replaying_new() : NULL;
    g_autoptr(Comparison) comparison = comparison_new(paths, &how, error);
    if (!comparison || (replaying && !replaying_check(replaying, error)))
        return false;
    comparison_accept(comparison, g_steal_pointer(&accepted));
    (request->json ? print_as_json : print_as_text)(comparison);
    request->exit_status = verdict_exit_status(comparison->verdict);
    return true;
}

const struct command command_compare = {
    .name = "compare",
    .operands = "[[A] B]",
    .summary = "Compare two logs, as oplog-compare does",
    .details = "Each is a path or a loaded log's number. A is the current log if only B is given,\n"
               "and with neither they are the two that are loaded, or two parts of the only one.\n",
    .examples = "compare\ncompare before.db after.db --accept accepted.ini\n"
                "compare --a-only '--iteration 5' --b-only '--iteration 6'\n",
    .options =
        (const struct option[]){
            {.name = "accept", .value = "FILE", .help = "Let the causes that this file names pass"},
            {.name = "a-only", .value = "FILTERS", .help = "Compare only these ops of A"},
            {.name = "b-only", .value = "FILTERS", .help = "Compare only these ops of B"},
            {.name = "replay", .help = "Settle unverified ops by running them again"},
            {.name = "rtol",
             .value = "X",
             .help = "Let rounding noise grow to this share of an array's L2 norm (1e-3)"},
            {.name = "atol",
             .value = "X",
             .help = "And by this much an element, as a root mean square (0)"},
            {0},
        },
    .topic = TOPIC_LOG,
    .most_operands = RUNS,
    .run = compare,
};
