#include "replay/worker/catching.h"

bool run_catching(void (*work)(void *data), void *data)
{
    try {
        work(data);
        return true;
    } catch (...) {
        return false;
    }
}
