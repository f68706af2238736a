#include "user/messages.h"

#include "base/cli.h"

struct voice {
    GThreadPool *printer;
};

static void print(gpointer message, G_GNUC_UNUSED gpointer unused)
{
    cli_say("%s", (char *)message);
    g_free(message);
}

struct voice *voice_new(void)
{
    struct voice voice = {g_thread_pool_new(print, NULL, 1, TRUE, NULL)};
    return g_memdup2(&voice, sizeof voice);
}

void voice_free(struct voice *voice)
{
    g_thread_pool_free(voice->printer, FALSE, TRUE);
    g_free(voice);
}

void voice_say(struct voice *voice, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_thread_pool_push(voice->printer, g_strdup_vprintf(format, args), NULL);
    va_end(args);
}
