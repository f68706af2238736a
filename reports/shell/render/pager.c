#include "reports/shell/render/pager.h"

#include "reports/shell/interrupt.h"

#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { PROMPT_ROWS = 2 };

struct pager {
    FILE *terminal, *messages; /* the real stdout and stderr */
    struct winsize size;
    GString *held, *held_messages;
    int row, column;
    bool in_escape;
    FILE *pipe;
    bool was_closed;
};

static void advance(struct pager *pager, char byte)
{
    bool continues_character = (byte & 0xc0) == 0x80;
    if (pager->in_escape || byte == '\033') {
        pager->in_escape = !g_ascii_isalpha(byte);
    } else if (byte == '\n' || (!continues_character && ++pager->column > pager->size.ws_col)) {
        pager->row++;
        pager->column = byte != '\n';
    }
}

static FILE *open_pager(void)
{
    /* Colours pass, the text stays on the screen, and Ctrl-C quits. */
    g_setenv("LESS", "RXK", FALSE);
    g_autofree char *less = g_find_program_in_path("less");
    const char *command = g_getenv("PAGER") ?: less ? "less" : "more";
    return popen(command[0] ? command : "cat", "we"); // NOLINT(cert-env33-c): it is the user's own
}

static ssize_t take_output(void *data, const char *bytes, size_t size)
{
    struct pager *pager = data;
    g_string_append_len(pager->held, bytes, (gssize)size);
    for (size_t i = 0; i < size && !pager->pipe; i++)
        advance(pager, bytes[i]);
    if (!pager->pipe && pager->row + PROMPT_ROWS > pager->size.ws_row)
        pager->pipe = open_pager() ?: pager->terminal;
    if (!pager->pipe)
        return (ssize_t)size;
    if (!interrupt_pending() &&
        (fwrite(pager->held->str, 1, pager->held->len, pager->pipe) < pager->held->len ||
         fflush(pager->pipe) != 0)) {
        pager->was_closed = !interrupt_pending();
        interrupt_raise();
    }
    g_string_truncate(pager->held, 0);
    return (ssize_t)size;
}

/* Messages follow the output, and would be drawn over by a pager. Progress comes before it. */
static ssize_t take_message(void *data, const char *bytes, size_t size)
{
    struct pager *pager = data;
    fflush(stdout);
    if (pager->pipe || pager->held->len)
        g_string_append_len(pager->held_messages, bytes, (gssize)size);
    else
        fwrite(bytes, 1, size, pager->messages);
    return (ssize_t)size;
}

struct pager *pager_start(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || !size.ws_row || !size.ws_col)
        return NULL;
    fflush(stdout);
    signal(SIGPIPE, SIG_IGN);
    struct pager *pager = g_new(struct pager, 1);
    *pager = (struct pager){.terminal = stdout,
                            .messages = stderr,
                            .size = size,
                            .held = g_string_new(NULL),
                            .held_messages = g_string_new(NULL)};
    stdout = fopencookie(pager, "w", (cookie_io_functions_t){.write = take_output});
    stderr = fopencookie(pager, "w", (cookie_io_functions_t){.write = take_message});
    setbuf(stderr, NULL);
    return pager;
}

bool pager_end(struct pager *pager)
{
    if (!pager)
        return false;
    fclose(stderr);
    fclose(stdout);
    stdout = pager->terminal;
    stderr = pager->messages;
    if (pager->pipe && pager->pipe != stdout)
        pclose(pager->pipe);
    fputs(pager->held->str, stdout);
    fflush(stdout);
    fputs(pager->held_messages->str, stderr);
    bool was_closed = pager->was_closed;
    g_string_free(pager->held, TRUE);
    g_string_free(pager->held_messages, TRUE);
    g_free(pager);
    return was_closed;
}
