#include "reports/shell/interrupt.h"

#include <glib.h>
#include <signal.h>

static volatile sig_atomic_t pending;

void interrupt_raise(void)
{
    pending = true;
}

void interrupt_clear(void)
{
    pending = false;
}

bool interrupt_pending(void)
{
    return pending;
}

bool interrupt_allows(G_GNUC_UNUSED void *unused)
{
    return !pending;
}
