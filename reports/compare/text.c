#include "analysis/compare/times.h"
#include "base/units.h"
#include "reports/common/terminal.h"
#include "reports/compare/command_line.h"
#include "reports/compare/sentences.h"
#include "reports/compare/views.h"
#include "reports/compare/wording.h"

#include <inttypes.h>

enum { TIME_ROWS = 5, LEAST_NAME_WIDTH = 24 };

static void print_section(const struct section *section)
{
    terminal_newline();
    terminal_print(STYLE_HEADING, "%s", section->heading);
    if (section->finding)
        terminal_print(STYLE_KIND, " (%s)", finding_kind_name(section->finding->kind));
    terminal_newline();
    g_auto(GStrv) rows = wording_rows(section);
    for (char **row = rows; *row; row++)
        terminal_line("%s", *row);
}

static void print_times(const char *heading, const GArray *times)
{
    const struct time_row *rows = (const struct time_row *)times->data;
    guint count = MIN(times->len, TIME_ROWS);
    int width = LEAST_NAME_WIDTH;
    for (guint i = 0; i < count; i++)
        width = MAX(width, (int)(strlen(rows[i].name) + (rows[i].next ? strlen("after ") : 0)));
    if (!count)
        return;
    terminal_newline();
    terminal_print(STYLE_HEADING, "%-*s", width + 2, heading);
    terminal_line(" %10s %10s %10s %8s %8s", "A", "B", "change", "calls A", "calls B");
    for (guint i = 0; i < count; i++) {
        int64_t change = rows[i].cpu_ns[B] - rows[i].cpu_ns[A];
        g_autofree char *a = units_format_time(rows[i].cpu_ns[A]);
        g_autofree char *b = units_format_time(rows[i].cpu_ns[B]);
        g_autofree char *size = units_format_time(ABS(change));
        g_autofree char *signed_size = g_strconcat(change < 0 ? "-" : "+", size, NULL);
        g_autofree char *name = g_strconcat(rows[i].next ? "after " : "", rows[i].name, NULL);
        terminal_print(STYLE_NAME, "  %-*s", width, name);
        terminal_line(" %10s %10s %10s %8" PRId64 " %8" PRId64, a, b, signed_size, rows[i].calls[A],
                      rows[i].calls[B]);
        if (rows[i].next)
            terminal_line(
                "    before %s%s", rows[i].next,
                rows[i].is_between_iterations ? ": between iterations, where data is loaded" : "");
    }
}

static void print_peaks(const GArray *peaks)
{
    const struct peak_row *rows = (const struct peak_row *)peaks->data;
    guint count = MIN(peaks->len, 1 + TIME_ROWS);
    int width = LEAST_NAME_WIDTH;
    for (guint i = 1; i < count; i++)
        width = MAX(width, (int)strlen(rows[i].line));
    if (!count)
        return;
    terminal_newline();
    terminal_print(STYLE_HEADING, "%-*s", width + 2, "Memory at the peak");
    terminal_line(" %10s %10s %11s", "A", "B", "change");
    for (guint i = 0; i < count; i++) {
        int64_t change = rows[i].bytes[B] - rows[i].bytes[A];
        g_autofree char *a = units_format_size(rows[i].bytes[A]);
        g_autofree char *b = units_format_size(rows[i].bytes[B]);
        g_autofree char *size = units_format_size(ABS(change));
        g_autofree char *signed_size = g_strconcat(change < 0 ? "-" : "+", size, NULL);
        terminal_print(STYLE_NAME, "  %-*s", width, rows[i].line ?: "all lines");
        terminal_line(" %10s %10s %11s%s%s", a, b, signed_size, i ? "  " : "",
                      i ? allocation_kind_names[rows[i].kind] : "");
    }
}

void print_as_text(const struct comparison *comparison)
{
    enum verdict verdict = comparison->verdict;
    g_autofree char *sentence = sentence_of_verdict(comparison);
    terminal_print(verdict_exit_status(verdict) == EXIT_SUCCESS ? STYLE_GOOD : STYLE_PROBLEM, "%s",
                   verdict_name(verdict));
    terminal_line(": %s", sentence);
    g_autoptr(GArray) sections = wording_sections(comparison);
    for (guint i = 0; i < sections->len; i++)
        print_section(&g_array_index(sections, struct section, i));
    print_times("CPU time by op", comparison->times[BY_OP]);
    print_times("CPU time by line", comparison->times[BY_LINE]);
    print_times("CPU time by layer", comparison->times[BY_LAYER]);
    print_times("Time between ops", comparison->between);
    print_peaks(comparison->peaks);
}
