/* A comparison in the XML that JUnit's runners write: a case for the whole, and one for each test.
 */
#include "base/text.h"
#include "reports/compare/command_line.h"
#include "reports/compare/repository.h"
#include "reports/compare/sentences.h"
#include "reports/compare/test_lines.h"
#include "reports/compare/views.h"
#include "reports/compare/wording.h"

#include <inttypes.h>

/* XML has no way to spell most control characters, nor U+FFFE and U+FFFF. */
static void put_text(FILE *stream, const char *text)
{
    g_autofree char *safe = text_for_terminal(text);
    g_autofree char *escaped = g_markup_escape_text(safe, -1);
    g_autoptr(GString) xml = g_string_new(escaped);
    g_string_replace(xml, "\uFFFE", "\uFFFD", 0);
    g_string_replace(xml, "\uFFFF", "\uFFFD", 0);
    fputs(xml->str, stream);
}

static void put_sections(FILE *stream, const struct comparison *comparison)
{
    g_autoptr(GArray) sections = wording_sections(comparison);
    for (guint i = 0; i < sections->len; i++) {
        const struct section *section = &g_array_index(sections, struct section, i);
        fprintf(stream, "\n%s", section->heading);
        if (section->finding)
            fprintf(stream, " (%s)", finding_kind_name(section->finding->kind));
        g_auto(GStrv) rows = wording_rows(section);
        for (char **row = rows; *row; row++) {
            fputc('\n', stream);
            put_text(stream, *row);
        }
        fputc('\n', stream);
    }
}

static void put_attribute(FILE *stream, const char *name, const char *text)
{
    fprintf(stream, " %s=\"", name);
    put_text(stream, text);
    fputc('"', stream);
}

static void put_blamed_line(FILE *stream, const struct comparison *comparison,
                            const struct finding *blamed)
{
    const struct op *op = blamed->kind ? blamed->ops[B] ?: blamed->ops[A] : NULL;
    const struct frame *frame = op ? stack_headline(op->stack) : NULL;
    if (!frame || !frame->file || frame->line <= 0)
        return;
    g_autofree char *path =
        repository_path(comparison->runs[blamed->ops[B] ? B : A]->reader, frame);
    put_attribute(stream, "file", path);
    fprintf(stream, " line=\"%" PRId64 "\"", frame->line);
}

enum outcome { PASSED, FAILED, ERRED, SKIPPED, OUTCOMES };
static const char *const elements[OUTCOMES] = {"system-out", "failure", "error", "skipped"};

static enum outcome outcome_of(enum verdict verdict)
{
    if (verdict == VERDICT_ADDED || verdict == VERDICT_REMOVED)
        return SKIPPED;
    return verdict == VERDICT_INCOMPLETE                  ? ERRED
           : verdict_exit_status(verdict) == EXIT_SUCCESS ? PASSED
                                                          : FAILED;
}

/* Ends the case's own tag, and begins the one element in it. */
static void begin_outcome(FILE *stream, enum verdict verdict, const char *sentence)
{
    g_autofree char *message = g_strconcat(verdict_name(verdict), ": ", sentence, NULL);
    enum outcome outcome = outcome_of(verdict);
    fprintf(stream, ">\n    <%s", elements[outcome]);
    if (outcome == FAILED || outcome == ERRED)
        put_attribute(stream, "type", verdict_name(verdict));
    if (outcome != PASSED)
        put_attribute(stream, "message", message);
    fputc('>', stream);
    put_text(stream, message);
    fputc('\n', stream);
}

static void end_case(FILE *stream, enum verdict verdict)
{
    fprintf(stream, "</%s>\n  </testcase>\n", elements[outcome_of(verdict)]);
}

/* It has the same name every time, so that a server can keep its history. */
static void put_whole(FILE *stream, const struct comparison *comparison)
{
    g_autofree char *sentence = sentence_of_verdict(comparison);
    fputs("  <testcase classname=\"oplog\" name=\"the runs agree\" time=\"0\"", stream);
    put_blamed_line(stream, comparison,
                    comparison->cause.kind ? &comparison->cause : &comparison->judgement.jump);
    begin_outcome(stream, comparison->verdict, sentence);
    put_sections(stream, comparison);
    end_case(stream, comparison->verdict);
}

static void put_test(FILE *stream, const struct comparison *comparison,
                     const struct test_result *test)
{
    const char *dot = strrchr(test->name, '.');
    size_t class_length = dot ? dot - test->name : 0;
    g_autofree char *name = test_result_name(test),
                    *class_name = g_strndup(test->name, class_length);
    g_autofree char *sentence = test_result_sentence(comparison, test);
    const struct cause *first = test_result_cause(test);
    fputs("  <testcase", stream);
    put_attribute(stream, "classname", class_name);
    put_attribute(stream, "name", name + class_length + !!dot);
    put_attribute(stream, "time", "0");
    if (first)
        put_blamed_line(stream, comparison, &first->finding);
    begin_outcome(stream, test->verdict, sentence);
    for (guint i = 0; first && i < test->judgement.causes->len; i++) {
        const struct cause *cause = test->judgement.causes->pdata[i];
        if (cause == first || cause->is_accepted)
            continue;
        g_autofree char *other = sentence_of_cause(comparison, cause);
        put_text(stream, other);
        fputc('\n', stream);
    }
    end_case(stream, test->verdict);
}

void write_as_junit(FILE *stream, const struct comparison *comparison)
{
    const struct test_result *tests = (const struct test_result *)comparison->tests->data;
    guint counts[OUTCOMES] = {0};
    counts[outcome_of(comparison->verdict)]++;
    for (guint i = 0; i < comparison->tests->len; i++)
        counts[outcome_of(tests[i].verdict)]++;
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<testsuite name=\"oplog\" tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\" "
            "time=\"0\">\n",
            1 + comparison->tests->len, counts[FAILED], counts[ERRED], counts[SKIPPED]);
    put_whole(stream, comparison);
    for (guint i = 0; i < comparison->tests->len; i++)
        put_test(stream, comparison, &tests[i]);
    fputs("</testsuite>\n", stream);
}
