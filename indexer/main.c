#include "base/cli.h"
#include "base/text.h"
#include "indexer/annotate.h"
#include "indexer/site.h"
#include "indexer/sources.h"
#include "store/write/writer.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const char summary[] =
    "Put Java, Kotlin, Scala and Groovy sources into a log, before or after recording.\n"
    "A PATH is a folder, a -sources.jar or a source file.";

static const char examples[] =
    "Examples:\n"
    "  oplog-index oplog.db src lib-sources.jar     add sources; a missing log is created\n"
    "  oplog-index oplog.db                         read again what has changed\n"
    "  oplog-index oplog.db --skip com.acme.util.   move sites out of these classes\n"
    "  oplog-index oplog.db --package com.acme.     name each op by its line in these classes\n"
    "  oplog-index oplog.db --trace crash.txt       show a stack trace with its source\n";

struct request {
    GStrv operands; /* the log, then the paths */
    GStrv forget, skip, packages;
    char *stack_trace;
    gboolean clear_skips, default_skips, list_skips, default_packages;
};

static void request_clear(struct request *request)
{
    g_strfreev(request->operands);
    g_strfreev(request->forget);
    g_strfreev(request->skip);
    g_strfreev(request->packages);
    g_free(request->stack_trace);
}

static bool changes_skips(const struct request *request)
{
    return request->skip || request->clear_skips || request->default_skips;
}

static bool changes_packages(const struct request *request)
{
    return request->packages || request->default_packages;
}

static bool only_refreshes(const struct request *request)
{
    return !request->operands[1] && !request->forget && !changes_skips(request) &&
           !changes_packages(request) && !request->stack_trace && !request->list_skips;
}

static bool parse(struct request *request, char **argv, GError **error)
{
    const GOptionEntry options[] = {
        {"trace", 0, 0, G_OPTION_ARG_FILENAME, &request->stack_trace,
         "Print this stack trace with its source lines and its site; - is standard input", "FILE"},
        {"forget", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request->forget,
         "Drop the sources at or under this path; can be repeated", "PATH"},
        {"skip", 0, 0, G_OPTION_ARG_STRING_ARRAY, &request->skip,
         "One more class prefix that is never an op's site", "PREFIX"},
        {"clear-skips", 0, 0, G_OPTION_ARG_NONE, &request->clear_skips,
         "Skip only the prefixes given with --skip", NULL},
        {"default-skips", 0, 0, G_OPTION_ARG_NONE, &request->default_skips,
         "Skip only the default prefixes and those given with --skip", NULL},
        {"list-skips", 0, 0, G_OPTION_ARG_NONE, &request->list_skips,
         "Print the log's skipped prefixes", NULL},
        {"package", 0, 0, G_OPTION_ARG_STRING_ARRAY, &request->packages,
         "A class prefix of your own code, for each op's line; can be repeated", "PREFIX"},
        {"default-packages", 0, 0, G_OPTION_ARG_NONE, &request->default_packages,
         "Choose each op's line by the default rule again", NULL},
        {0},
    };
    const struct cli cli = {.name = "oplog-index",
                            .operands = "LOG [PATH...]",
                            .summary = summary,
                            .examples = examples,
                            .options = options};
    request->operands = cli_parse(&cli, argv, error);
    if (!request->operands)
        return false;
    if (!request->operands[0])
        return fail(error, "give a log, as in oplog-index oplog.db src");
    if (request->clear_skips && request->default_skips)
        return fail(error, "give --clear-skips or --default-skips, not both");
    if (request->packages && request->default_packages)
        return fail(error, "give --package or --default-packages, not both");
    return site_check_prefixes("--skip", request->skip, error) &&
           site_check_prefixes("--package", request->packages, error);
}

static bool change_sources(struct log_index *index, const struct request *request, GError **error)
{
    g_autoptr(Sources) sources = sources_new(index, cli_say);
    for (char **path = request->forget; path && *path; path++)
        if (!sources_forget(sources, *path, error))
            return false;
    for (char **path = request->operands + 1; *path; path++)
        if (!sources_add(sources, *path, NULL, error))
            return false;
    if (only_refreshes(request))
        sources_refresh(sources);
    sources_refresh_libraries(sources);
    if (!sources_finish(sources, error))
        return false;
    if (!sources_count(sources) && !request->forget)
        cli_say("found no sources to index; name a folder or a -sources.jar after the log");
    return true;
}

/* Returns how many sites moved. */
static int64_t change_skips(struct log_index *index, const struct request *request)
{
    g_auto(GStrv) start =
        request->default_skips ? site_prefixes(NULL) : log_index_skipped_prefixes(index);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (!request->clear_skips)
        g_strv_builder_addv(builder, (const char **)start);
    if (request->skip)
        g_strv_builder_addv(builder, (const char **)request->skip);
    g_auto(GStrv) prefixes = g_strv_builder_end(builder);
    return log_index_skip(index, (const char *const *)prefixes, site_choose_site);
}

/* Returns how many callers moved. A site may move with its caller. */
static int64_t change_packages(struct log_index *index, const struct request *request)
{
    int64_t moved =
        log_index_choose_callers(index, (const char *const *)request->packages, site_choose_caller);
    g_auto(GStrv) prefixes = log_index_skipped_prefixes(index);
    log_index_skip(index, (const char *const *)prefixes, site_choose_site);
    return moved;
}

static bool change(const struct request *request, GError **error)
{
    bool sources = request->operands[1] || request->forget || only_refreshes(request);
    if (!sources && !changes_skips(request) && !changes_packages(request))
        return true;
    g_autoptr(LogIndex) index = log_index_open(request->operands[0], INDEX_WRITE, error);
    if (!index)
        return false;
    g_autofree char *callers =
        changes_packages(request) ? text_count(change_packages(index, request), "stack") : NULL;
    g_autofree char *moved =
        changes_skips(request) ? text_count(change_skips(index, request), "stack") : NULL;
    if (sources ? !change_sources(index, request, error) : !log_index_finish(index, error))
        return false;
    if (callers)
        cli_say("your own line moved in %s", callers);
    if (moved)
        cli_say("the site moved in %s", moved);
    return true;
}

static bool create_and_change(const struct request *request, GError **error)
{
    g_auto(GStrv) prefixes = site_prefixes(NULL);
    const struct log_options options = {.started_ns = g_get_real_time() * 1000,
                                        .keep_values = true, /* as its recording may */
                                        .skipped_prefixes = (const char *const *)prefixes};
    const char *log = request->operands[0];
    struct log_writer *writer = log_writer_create(log, &options, error);
    if (!writer)
        return false;
    bool created = log_writer_finish(writer, ENDING_FINISHED, NO_EXIT_STATUS, error);
    log_writer_free(writer);
    if (!created || !change(request, error)) {
        unlink(log);
        return false;
    }
    g_autofree char *word = text_for_shell(log);
    cli_say("created %s with no ops; next: oplog-bpf -o %s -- COMMAND", log, word);
    return true;
}

static bool show(const struct request *request, GError **error)
{
    if (!request->stack_trace && !request->list_skips)
        return true;
    g_autoptr(LogIndex) index = log_index_open(request->operands[0], INDEX_READ, error);
    if (!index)
        return false;
    g_auto(GStrv) prefixes = log_index_skipped_prefixes(index);
    for (char **prefix = prefixes; request->list_skips && *prefix; prefix++) {
        g_autofree char *safe = text_for_terminal(*prefix);
        puts(safe);
    }
    return (!request->stack_trace || annotate_stack_trace(index, request->stack_trace, error)) &&
           log_index_finish(index, error) && cli_flush(error);
}

static bool run(char **argv, GError **error)
{
    __attribute__((cleanup(request_clear))) struct request request = {0};
    if (!parse(&request, argv, error))
        return false;
    struct stat status;
    bool is_new =
        request.operands[1] && lstat(request.operands[0], &status) != 0 && errno == ENOENT;
    return (is_new ? create_and_change : change)(&request, error) && show(&request, error);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    signal(SIGXFSZ, SIG_IGN);
    g_autoptr(GError) error = NULL;
    return run(argv, &error) ? EXIT_SUCCESS : cli_fail(error);
}
