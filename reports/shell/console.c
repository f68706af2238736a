#include "reports/shell/console.h"

#include "reports/shell/commands.h"

void console_run(G_GNUC_UNUSED struct session *session)
{
}

int console_run_once(struct session *session, char **words)
{
    return commands_run_words(session, words);
}
