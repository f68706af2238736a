#include "user/messages.h"

#include "base/cli.h"
#include "reports/common/terminal.h"

struct messages {
    GThreadPool *printer;
};

struct message {
    char *text; /* NULL for progress */
    const char *doing;
    double share;
};

static void print(gpointer data, G_GNUC_UNUSED gpointer unused)
{
    struct message *message = data;
    if (message->text)
        cli_say("%s", message->text);
    else
        terminal_progress(message->doing, message->share);
    g_free(message->text);
    g_free(message);
}

struct messages *messages_new(void)
{
    struct messages messages = {g_thread_pool_new(print, NULL, 1, TRUE, NULL)};
    return g_memdup2(&messages, sizeof messages);
}

void messages_free(struct messages *messages)
{
    g_thread_pool_free(messages->printer, FALSE, TRUE);
    g_free(messages);
}

void messages_say(struct messages *messages, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct message message = {.text = g_strdup_vprintf(format, args)};
    va_end(args);
    g_thread_pool_push(messages->printer, g_memdup2(&message, sizeof message), NULL);
}

void messages_show_progress(struct messages *messages, const char *doing, double share)
{
    struct message message = {.doing = doing, .share = share};
    g_thread_pool_push(messages->printer, g_memdup2(&message, sizeof message), NULL);
}
