#include "reports/shell/interrupt.h"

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

bool interrupt_allows(__attribute__((unused)) void *unused)
{
    return !pending;
}
