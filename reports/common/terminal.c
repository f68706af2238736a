#include "reports/common/terminal.h"

#include "base/text.h"

#include <stdio.h>
#include <unistd.h>

void terminal_print(enum style style, const char *format, ...)
{
    static const char *const codes[] = {
        [STYLE_GOOD] = "1;32", [STYLE_PROBLEM] = "1;31", [STYLE_KIND] = "33",
        [STYLE_NAME] = "36",   [STYLE_HEADING] = "1",
    };
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *safe = text_for_terminal(text);
    if (codes[style] && !(g_getenv("NO_COLOR") ?: "")[0] && isatty(STDOUT_FILENO))
        printf("\033[%sm%s\033[m", codes[style], safe);
    else
        fputs(safe, stdout);
}

void terminal_newline(void)
{
    putchar('\n');
}

void terminal_indent(int spaces)
{
    printf("%*s", spaces, "");
}

void terminal_heading(const char *text)
{
    terminal_newline();
    terminal_print(STYLE_HEADING, "%s", text);
    terminal_newline();
}

void terminal_progress(const char *doing, double share)
{
    if (!isatty(STDERR_FILENO))
        return;
    fputs("\r\033[K", stderr);
    if (share < 1)
        fprintf(stderr, "%s: %d%%", doing, (int)(100 * MAX(0, share)));
}
