#include "reports/shell/console.h"

#include "reports/common/terminal.h"
#include "reports/shell/commands.h"
#include "reports/shell/commands/status.h"
#include "reports/shell/completion.h"
#include "reports/shell/interrupt.h"
#include "reports/shell/render/pager.h"

#include <histedit.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HISTORY_LINES = 1000, LISTED_WORDS = 200, SPACING = 2 };

static void on_interrupt(G_GNUC_UNUSED int signal)
{
    interrupt_raise();
}

static char *prompt(G_GNUC_UNUSED EditLine *editor)
{
    return "oplog> ";
}

static void list_words(EditLine *editor, const GPtrArray *words)
{
    guint count = MIN(words->len, LISTED_WORDS);
    int widest = SPACING, width = 0;
    for (guint i = 0; i < count; i++)
        widest = MAX(widest, (int)strlen(words->pdata[i]) + SPACING);
    el_get(editor, EL_GETTC, "co", &width, NULL);
    guint columns = MAX(width / widest, 1);
    for (guint i = 0; i < count; i++) {
        if (i % columns == 0)
            terminal_newline();
        terminal_print(STYLE_PLAIN, "%-*s", (i + 1) % columns ? widest : 0,
                       (char *)words->pdata[i]);
    }
    terminal_newline();
    if (count < words->len)
        terminal_line("and %u more", words->len - count);
}

/* What all the words have after the typed part, in whole characters, and escaped for the line. */
static GString *common_rest(const struct completion *completion)
{
    const char *first = completion->words->pdata[0];
    const char *last = completion->words->pdata[completion->words->len - 1];
    GString *rest = g_string_new(NULL);
    for (size_t at = strlen(completion->typed); first[at];) {
        size_t bytes = g_utf8_next_char(first + at) - (first + at);
        if (strncmp(first + at, last + at, bytes) != 0)
            break;
        if (strchr(" '\"\\#", first[at]))
            g_string_append_c(rest, '\\');
        g_string_append_len(rest, first + at, (gssize)bytes);
        at += bytes;
    }
    if (completion->words->len == 1 && !g_str_has_suffix(first, "/") &&
        !g_str_has_suffix(first, "."))
        g_string_append_c(rest, ' ');
    return rest;
}

static unsigned char complete(EditLine *editor, G_GNUC_UNUSED int key)
{
    struct session *session;
    el_get(editor, EL_CLIENTDATA, &session);
    const LineInfo *line = el_line(editor);
    g_autofree char *before = g_strndup(line->buffer, line->cursor - line->buffer);
    g_auto(Completion) completion = completion_find(session, before);
    if (!completion.words->len)
        return CC_ERROR;
    g_autoptr(GString) rest = common_rest(&completion);
    if (rest->len)
        return el_insertstr(editor, rest->str) == 0 ? CC_REFRESH : CC_ERROR;
    list_words(editor, completion.words);
    return CC_REDISPLAY;
}

static EditLine *open_editor(struct session *session, History *past)
{
    EditLine *editor = el_init("oplog", stdin, isatty(STDOUT_FILENO) ? stdout : stderr, stderr);
    el_set(editor, EL_CLIENTDATA, session);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_SIGNAL, 1);
    el_set(editor, EL_PROMPT, prompt);
    el_set(editor, EL_HIST, history, past);
    el_set(editor, EL_ADDFN, "complete", "Complete the word", complete);
    el_set(editor, EL_BIND, "^I", "complete", NULL);
    el_set(editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_set(editor, EL_BIND, "\\e[3~", "ed-delete-next-char", NULL);
    el_source(editor, NULL);
    return editor;
}

static char *history_path(void)
{
    g_autofree char *folder = g_build_filename(g_get_user_state_dir(), "oplog", NULL);
    g_mkdir_with_parents(folder, S_IRWXU);
    return g_build_filename(folder, "history", NULL);
}

static void run_line(struct session *session, const char *line)
{
    struct pager *pager = pager_start();
    int status = commands_run_line(session, line);
    if (!pager_end(pager) && status == EXIT_INTERRUPTED) {
        terminal_newline();
        terminal_line("Interrupted.");
    }
}

void console_run(struct session *session)
{
    /* Without SA_RESTART, so that it ends a wait for a key or for the pager. */
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt}, NULL);
    g_autofree char *path = history_path();
    History *past = history_init();
    HistEvent event;
    history(past, &event, H_SETSIZE, HISTORY_LINES);
    history(past, &event, H_SETUNIQUE, 1);
    history(past, &event, H_LOAD, path);
    EditLine *editor = open_editor(session, past);
    terminal_line("oplog %s. Type help for the commands; Tab completes.", OPLOG_VERSION);
    while (!session->ended) {
        interrupt_clear();
        status_print(session);
        fflush(stdout);
        interrupt_clear();
        int count;
        const char *typed = el_gets(editor, &count);
        if (!typed) {
            session->ended = !interrupt_pending();
            terminal_newline();
            continue;
        }
        g_autofree char *line = g_strstrip(g_strdup(typed));
        if (line[0]) {
            history(past, &event, H_ENTER, line);
            history(past, &event, H_SAVE, path);
        }
        run_line(session, line);
    }
    el_end(editor);
    history_end(past);
}

int console_run_once(struct session *session, char **words)
{
    struct pager *pager = pager_start();
    if (pager)
        sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt}, NULL);
    int status = commands_run_words(session, words);
    return pager_end(pager) ? EXIT_SUCCESS : status;
}
