#include "user/messages.h"

#include "base/cli.h"

struct messages {
    GThreadPool *printer;
};

static void print(gpointer message, G_GNUC_UNUSED gpointer unused)
{
    cli_say("%s", (char *)message);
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
    g_thread_pool_push(messages->printer, g_strdup_vprintf(format, args), NULL);
    va_end(args);
}
