#include "analysis/checks/warning.h"

const char *const warning_kind_names[WARNING_KINDS + 1] = {
    "nonfinite", "bounds",    "failure", "crash",    "hang", "lost",  "diverging", "vanishing",
    "dead",      "saturated", "labels",  "constant", "leak", "stale", "race",
};

const char *warning_kind_name(enum warning_kind kind)
{
    return warning_kind_names[kind];
}
