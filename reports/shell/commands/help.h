#pragma once

#include "reports/shell/command.h"

void help_explain(const struct command *command, bool json);
