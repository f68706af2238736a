/* The commands that stand in for those of the same names while an AOT cache is current. */
#pragma once

#include "reports/shell/command.h"

extern const struct command aot_command_info, aot_command_ls, aot_command_describe,
    aot_command_tree, aot_command_warning;

/* NULL if there is none of that name. */
const struct command *aot_commands_find(const char *name);
/* A command's words, with leyden-analyzer's options, such as -pn=java, in this shell's spelling. */
GStrv aot_commands_respell(char **words);

/* The rest of the status line. */
void aot_print_status(const struct open_cache *open);
