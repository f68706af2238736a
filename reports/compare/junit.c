/* A comparison as one test case, in the XML that JUnit's runners write and CI servers read. */
#include "base/text.h"
#include "reports/compare/command_line.h"
#include "reports/compare/repository.h"
#include "reports/compare/sentences.h"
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

/* The case has the same name every time, so that a server can keep its history. */
static void open_case(FILE *stream, const struct comparison *comparison)
{
    const struct finding *blamed =
        comparison->cause.kind ? &comparison->cause : &comparison->judgement.jump;
    const struct op *op = blamed->kind ? blamed->ops[B] ?: blamed->ops[A] : NULL;
    const struct frame *frame = op ? stack_headline(op->stack) : NULL;
    fputs("  <testcase classname=\"oplog\" name=\"the runs agree\" time=\"0\"", stream);
    if (frame && frame->file && frame->line > 0) {
        g_autofree char *path =
            repository_path(comparison->traces[blamed->ops[B] ? B : A]->reader, frame);
        fputs(" file=\"", stream);
        put_text(stream, path);
        fprintf(stream, "\" line=\"%" PRId64 "\"", frame->line);
    }
    fputs(">\n", stream);
}

void write_as_junit(FILE *stream, const struct comparison *comparison)
{
    bool errs = comparison->verdict == VERDICT_INCOMPLETE;
    bool fails = !errs && verdict_exit_status(comparison->verdict) != EXIT_SUCCESS;
    const char *element = errs ? "error" : fails ? "failure" : "system-out";
    const char *verdict = verdict_name(comparison->verdict);
    g_autofree char *sentence = sentence_of_verdict(comparison);
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<testsuite name=\"oplog\" tests=\"1\" failures=\"%d\" errors=\"%d\" skipped=\"0\""
            " time=\"0\">\n",
            fails, errs);
    open_case(stream, comparison);
    fprintf(stream, "    <%s", element);
    if (errs || fails) {
        fprintf(stream, " type=\"%s\" message=\"%s: ", verdict, verdict);
        put_text(stream, sentence);
        fputc('"', stream);
    }
    fprintf(stream, ">%s: ", verdict);
    put_text(stream, sentence);
    fputc('\n', stream);
    put_sections(stream, comparison);
    fprintf(stream, "</%s>\n  </testcase>\n</testsuite>\n", element);
}
