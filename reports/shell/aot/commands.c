#include "reports/shell/aot/commands.h"

const struct command *aot_commands_find(const char *name)
{
    static const struct command *const all[] = {&aot_command_info, &aot_command_ls,
                                                &aot_command_describe, &aot_command_tree,
                                                &aot_command_warning};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (g_str_equal(all[i]->name, name))
            return all[i];
    return NULL;
}

GStrv aot_commands_respell(char **words)
{
    static const char *const spellings[][2] = {
        {"-t", "--type"},
        {"-pn", "--class"},
        {"--packageName", "--class"},
        {"-epn", "--exclude"},
        {"--excludePackageName", "--exclude"},
        {"-i", "--name"},
        {"--identifier", "--name"},
        {"-max", "--max"},
        {"-l", "--level"},
        {"-u", "--use"},
    };
    GStrv respelt = g_strdupv(words);
    for (char **word = respelt; *word && !g_str_equal(*word, "--"); word++) {
        size_t length = strcspn(*word, "=");
        for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
            if (strlen(spellings[i][0]) != length || strncmp(*word, spellings[i][0], length) != 0)
                continue;
            g_autofree char *theirs = *word;
            *word = g_strconcat(spellings[i][1], theirs + length, NULL);
            break;
        }
    }
    return respelt;
}
