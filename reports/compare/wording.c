#include "reports/compare/wording.h"

#include "analysis/compare/environment.h"
#include "base/text.h"
#include "reports/compare/command_line.h"
#include "reports/compare/finding_lines.h"
#include "reports/compare/gap_text.h"
#include "reports/compare/sentences.h"
#include "reports/compare/test_lines.h"

#include <inttypes.h>
#include <math.h>

enum { SHOWN_RESTRUCTURINGS = 8, SHOWN_NAMES = 16, SHOWN_STREAMS = 8 };
enum { DETAILED_CAUSES = 6, LISTED_CAUSES = 40 };

char *wording_capture(const struct comparison *comparison, int run)
{
    const struct finding *const suspects[] = {&comparison->cause, &comparison->lead,
                                              &comparison->judgement.jump,
                                              &comparison->judgement.first_bits};
    for (size_t i = 0; i < G_N_ELEMENTS(suspects); i++) {
        const struct finding *suspect = suspects[i];
        if (!suspect->kind || suspect->kind == FINDING_FAILURE || suspect->kind == FINDING_EXIT)
            continue;
        enum evidence evidence = suspect->distance.evidence;
        const struct op *last = suspect->slots[run].op ?: suspect->ops[run];
        if (!last || evidence == EVIDENCE_VALUES ||
            (evidence == EVIDENCE_NONE && !comparison->gaps->len))
            return NULL;
        /* Ids in a job of several logs are no recorder's. */
        const struct log_set *log_set = log_reader_log_set(comparison->runs[run]->reader);
        if (log_set && log_set->merged) {
            g_autofree char *name = text_for_shell(last->name);
            return g_strconcat("--values full --op ", name, NULL);
        }
        return g_strdup_printf("--values full --from %" PRId64 " --to %" PRId64,
                               MIN((suspect->ops[run] ?: last)->id, last->id), last->id);
    }
    return NULL;
}

static void section_clear(gpointer section)
{
    g_array_unref(((struct section *)section)->lines);
}

static GArray *add_section(GArray *sections, const char *heading, const struct finding *finding)
{
    struct section section = {heading, finding, lines_new()};
    g_array_append_val(sections, section);
    return section.lines;
}

static const char *heading_of(const struct comparison *comparison, guint index)
{
    const GPtrArray *causes = comparison->judgement.causes;
    const struct cause *cause = causes->pdata[index];
    g_autofree char *numbered = g_strdup_printf("Cause %u of %u", index + 1, causes->len);
    bool leads = comparison->first_cause && comparison->first_cause->ancestors & cause->bit;
    g_autofree char *heading = g_strconcat(causes->len > 1 ? numbered : "Cause",
                                           leads ? ", leading to the first" : NULL, NULL);
    return g_intern_string(heading);
}

static char *describe_cause(const struct comparison *comparison, const struct cause *cause)
{
    g_autofree char *sentence = sentence_of_cause(comparison, cause);
    g_autofree char *times = text_count(cause->count, "time");
    return cause->count > 1 ? g_strdup_printf("%s (%s)", sentence, times)
                            : g_steal_pointer(&sentence);
}

static void add_list(GArray *sections, const struct comparison *comparison, const char *heading,
                     bool accepted, guint skipped)
{
    const GPtrArray *causes = comparison->judgement.causes;
    GArray *lines = NULL;
    guint count = 0;
    for (guint i = 0; i < causes->len; i++) {
        const struct cause *cause = causes->pdata[i];
        if (cause->is_accepted != accepted || count++ < skipped || count > skipped + LISTED_CAUSES)
            continue;
        lines = lines ?: add_section(sections, heading, NULL);
        g_autofree char *label = g_strdup_printf("cause %u", i + 1);
        lines_add_once(lines, g_intern_string(label), describe_cause(comparison, cause));
    }
    if (count > skipped + LISTED_CAUSES)
        lines_add_once(
            lines, "",
            g_strdup_printf("and %u more, which --json lists", count - skipped - LISTED_CAUSES));
}

static void add_causes(GArray *sections, const struct comparison *comparison)
{
    const GPtrArray *causes = comparison->judgement.causes;
    for (guint i = 0, shown = 0; i < causes->len && shown < DETAILED_CAUSES; i++) {
        const struct cause *cause = causes->pdata[i];
        if (cause->is_accepted)
            continue;
        GArray *lines = add_section(sections, heading_of(comparison, i), &cause->finding);
        if (shown++)
            lines_add_once(lines, "what", sentence_of_cause(comparison, cause));
        finding_lines_add(lines, comparison, &cause->finding);
        cause_lines_add(lines, cause);
    }
    add_list(sections, comparison, "More causes", false, DETAILED_CAUSES);
    add_list(sections, comparison, "Accepted", true, 0);
}

char *wording_entry_trouble(const struct accept_entry *entry)
{
    if (!entry->has_matched)
        return g_strdup("matched nothing");
    if (isinf(entry->excess))
        return g_strdup("has a bound, and names a cause with no measured error");
    return entry->excess ? g_strdup_printf("has a bound of %g, and the error is %.2g", entry->bound,
                                           entry->excess)
                         : NULL;
}

static void add_entries(GArray *sections, const struct accept_file *file)
{
    GArray *lines = NULL;
    for (guint i = 0; file && i < file->entries->len; i++) {
        const struct accept_entry *entry = &g_array_index(file->entries, struct accept_entry, i);
        g_autofree char *trouble = wording_entry_trouble(entry);
        if (!trouble)
            continue;
        lines = lines ?: add_section(sections, "Entries that accept nothing", NULL);
        lines_add_once(
            lines, entry->has_matched ? "exceeded" : "unused",
            g_strdup_printf("%s:%d: [%s] %s", file->path, entry->line, entry->title, trouble));
    }
}

static void add_findings(GArray *sections, const struct comparison *comparison)
{
    const struct judgement *judgement = &comparison->judgement;
    const struct section findings[] = {
        {.heading = "Where the error jumps", .finding = &judgement->jump},
        {.heading = "First difference in bits", .finding = &judgement->first_bits},
        {.heading = "First difference in structure", .finding = &judgement->first_structure},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(findings); i++) {
        const struct finding *finding = findings[i].finding;
        bool said = !finding->kind;
        for (size_t earlier = 0; earlier < i; earlier++)
            said |= findings[earlier].finding->kind &&
                    finding_op(findings[earlier].finding) == finding_op(finding);
        for (guint each = 0; each < judgement->causes->len; each++)
            said |= finding_op(&((struct cause *)judgement->causes->pdata[each])->finding) ==
                    finding_op(finding);
        /* With no noise, the first differences are those of the causes. */
        if (!said && (!judgement->causes->len || finding->kind == FINDING_ROUNDING))
            finding_lines_add(add_section(sections, findings[i].heading, finding), comparison,
                              finding);
    }
}

static char *names_in(const struct restructuring *row, int run)
{
    const GPtrArray *names = row->names[run];
    if (!names->len)
        return g_strdup("nothing");
    GString *text = g_string_new(NULL);
    g_string_printf(text, "from op %" PRId64 ",", row->first_ids[run]);
    for (guint i = 0; i < MIN(names->len, SHOWN_NAMES); i++)
        g_string_append_printf(text, " %s", (const char *)names->pdata[i]);
    if (row->ops[run] > SHOWN_NAMES)
        g_string_append_printf(text, " and %" PRId64 " more", row->ops[run] - SHOWN_NAMES);
    return g_string_free(text, FALSE);
}

static void add_restructurings(GArray *sections, const struct comparison *comparison)
{
    const GArray *all = comparison->overview->restructurings;
    GArray *lines = all->len ? add_section(sections, "Other ops", NULL) : NULL;
    for (guint i = 0; i < MIN(all->len, SHOWN_RESTRUCTURINGS); i++) {
        const struct restructuring *row = &g_array_index(all, struct restructuring, i);
        g_autofree char *times = text_count(row->count, "time");
        lines_add(lines, g_intern_string(times), names_in(row, A), names_in(row, B));
    }
    if (all->len > SHOWN_RESTRUCTURINGS)
        lines_add_once(
            lines, "",
            g_strdup_printf("and %u more, which --json lists", all->len - SHOWN_RESTRUCTURINGS));
}

static char *describe_stream(const struct comparison *comparison, const struct stream *stream,
                             int run)
{
    if (!stream->ops[run])
        return g_strdup("no partner");
    const struct thread *thread = stream->threads[run];
    g_autofree char *ops = text_count(stream->ops[run], "op");
    g_autofree char *process = process_text(thread->process);
    bool has_others = log_reader_run(comparison->runs[run]->reader)->processes->len > 1;
    return g_strdup_printf("%s from op %" PRId64 ", on thread %s (tid %" PRId64 ")%s%s", ops,
                           stream->first_ids[run], thread->name, thread->tid,
                           has_others ? " of " : "", has_others ? process : "");
}

static gint lone_then_longest(gconstpointer first, gconstpointer second)
{
    const int64_t *a = ((const struct stream *)first)->ops,
                  *b = ((const struct stream *)second)->ops;
    return (a[A] && a[B]) - (b[A] && b[B])
               ?: (a[A] + a[B] < b[A] + b[B]) - (a[A] + a[B] > b[A] + b[B]);
}

static void add_streams(GArray *sections, const struct comparison *comparison)
{
    if (comparison->overview->streams->len < 2)
        return;
    g_autoptr(GArray) streams = g_array_copy(comparison->overview->streams);
    g_array_sort(streams, lone_then_longest);
    GArray *lines = add_section(sections, "Streams", NULL);
    for (guint i = 0; i < MIN(streams->len, SHOWN_STREAMS); i++) {
        const struct stream *stream = &g_array_index(streams, struct stream, i);
        lines_add(lines, stream->ops[A] && stream->ops[B] ? "paired" : "alone",
                  describe_stream(comparison, stream, A), describe_stream(comparison, stream, B));
    }
    if (streams->len > SHOWN_STREAMS)
        lines_add_once(
            lines, "",
            g_strdup_printf("and %u more, which --json lists", streams->len - SHOWN_STREAMS));
}

/* NULL unless it could settle something. */
static char *replay_command(const struct comparison *comparison)
{
    if (comparison->has_verifier || !comparison->judgement.unverified_pairs ||
        comparison->runs[A]->is_imported)
        return NULL;
    GString *command = g_string_new("oplog-compare --replay");
    for (int run = A; run < RUNS; run++) {
        g_autofree char *only =
            comparison->only[run] ? text_for_shell(comparison->only[run]) : NULL;
        if (only)
            g_string_append_printf(command, " --%s-only %s", run == A ? "a" : "b", only);
    }
    for (int run = A; run < RUNS; run++) {
        g_autofree char *name = text_for_shell(comparison->runs[run]->name);
        g_string_append_printf(command, " %s", name);
    }
    bool has_values = run_may_have_values(log_reader_run(comparison->runs[A]->reader)) ||
                      run_may_have_values(log_reader_run(comparison->runs[B]->reader));
    return g_string_free(g_string_append(command, has_values ? "" : ", on logs with values"),
                         FALSE);
}

static void add_gaps(GArray *sections, const struct comparison *comparison)
{
    char *a = wording_capture(comparison, A), *b = wording_capture(comparison, B);
    if (!comparison->gaps->len && !comparison->judgement.estimated &&
        !comparison->judgement.unverified && !a && !b)
        return;
    GArray *lines = add_section(sections, "Not compared", NULL);
    g_autofree char *unverified = text_count(comparison->judgement.unverified, "op");
    if (comparison->judgement.unverified)
        lines_add_once(
            lines, "unverified",
            g_strdup_printf(
                "%s, in which a change could hide: behind a cause, in drift, or for want of values",
                unverified));
    lines_add_once(lines, "to settle", replay_command(comparison));
    for (guint i = 0; i < comparison->gaps->len; i++)
        lines_add_once(lines, "missing",
                       gap_text(&g_array_index(comparison->gaps, struct data_gap, i)));
    if (comparison->judgement.estimated)
        lines_add_once(
            lines, "missing",
            g_strdup("some values were not kept, so their errors are estimated from summaries"));
    lines_add(lines, "to see", a ? g_strconcat("oplog-bpf ", a, NULL) : NULL,
              b ? g_strconcat("oplog-bpf ", b, NULL) : NULL);
    g_free(a);
    g_free(b);
}

static char *describe_log(const struct loaded_run *logged)
{
    g_autofree char *ops = text_count(logged->ops, "op");
    return g_strdup_printf("%s, %s", logged->name, ops);
}

static void add_exit_statuses(GArray *lines, const struct comparison *comparison)
{
    char *texts[RUNS] = {0};
    int a = log_reader_run(comparison->runs[A]->reader)->exit_status;
    int b = log_reader_run(comparison->runs[B]->reader)->exit_status;
    for (int run = A; run < RUNS && (a || b) && !comparison->runs[A]->is_imported; run++) {
        int status = run == A ? a : b;
        texts[run] = status == NO_EXIT_STATUS ? g_strdup("not known, so not compared")
                                              : g_strdup_printf("status %d", status);
    }
    lines_add(lines, "exit", texts[A], texts[B]);
}

static void add_runs(GArray *sections, const struct comparison *comparison)
{
    GArray *lines = add_section(sections, "Runs", NULL);
    lines_add(lines, comparison->runs[A]->is_imported ? "folder" : "log",
              describe_log(comparison->runs[A]), describe_log(comparison->runs[B]));
    if (comparison->only[A] || comparison->only[B])
        lines_add(lines, "only", g_strdup(comparison->only[A] ?: "all ops"),
                  g_strdup(comparison->only[B] ?: "all ops"));
    else
        add_exit_statuses(lines, comparison);
    for (guint i = 0; i < comparison->changes->len; i++) {
        const struct change *change = &g_array_index(comparison->changes, struct change, i);
        lines_add(lines, change->name, g_strdup(change->values[A] ?: "not set"),
                  g_strdup(change->values[B] ?: "not set"));
    }
    g_autoptr(GPtrArray) masked = changes_masked(comparison->runs);
    for (guint i = 0; i < masked->len; i++)
        lines_add_once(lines, "masked",
                       g_strdup_printf("%s may differ where it is stored as " MASK,
                                       (const char *)masked->pdata[i]));
    g_autofree char *replayed = text_count(comparison->judgement.replayed, "op");
    if (comparison->has_verifier)
        lines_add_once(lines, "replayed",
                       g_strconcat(replayed, ", each on the other run's libnd4j", NULL));
    if (comparison->verdict != VERDICT_IDENTICAL)
        lines_add_once(lines, "mind", g_strdup(comparison->caveat));
    if (comparison->verdict == VERDICT_DRIFT && isfinite(comparison->judgement.worst_noise))
        lines_add_once(lines, "tolerance",
                       g_strdup_printf("all ops would pass with --rtol %g",
                                       tolerance_passing(comparison->judgement.worst_noise)));
}

GArray *wording_sections(const struct comparison *comparison)
{
    GArray *sections = g_array_new(FALSE, FALSE, sizeof(struct section));
    g_array_set_clear_func(sections, section_clear);
    add_causes(sections, comparison);
    if (comparison->tests->len)
        test_lines_add(add_section(sections, "Tests", NULL), comparison);
    add_entries(sections, comparison->accept_file);
    add_findings(sections, comparison);
    add_restructurings(sections, comparison);
    add_streams(sections, comparison);
    add_gaps(sections, comparison);
    add_runs(sections, comparison);
    return sections;
}

GStrv wording_rows(const struct section *section)
{
    static const char *const sides[RUNS] = {"A: ", "B: "};
    g_autoptr(GStrvBuilder) rows = g_strv_builder_new();
    for (guint i = 0; i < section->lines->len; i++) {
        const struct line *line = &g_array_index(section->lines, struct line, i);
        bool same = g_strcmp0(line->texts[A], line->texts[B]) == 0;
        for (int run = A; run < (same ? B : RUNS); run++) {
            if (!line->texts[run])
                continue;
            g_autofree char *row =
                g_strdup_printf("  %-9s %s%s", run == A || !line->texts[A] ? line->label : "",
                                same ? "" : sides[run], line->texts[run]);
            g_strv_builder_add(rows, row);
        }
    }
    return g_strv_builder_end(rows);
}
