#include "user/sources/property.h"

#include "base/fd.h"
#include "base/text.h"
#include "indexer/lines.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_ARGUMENT_FILE_BYTES = 4 << 20 };

/* The launcher's options whose value is the next word, which is thus not the main class. */
static char *const options_with_values[] = {
    "-cp",
    "-classpath",
    "-p",
    "--*-path",
    "--add-*s",
    "--limit-modules",
    "--patch-module",
    "--enable-native-access",
    "--source",
    NULL,
};

struct search {
    const struct rights *rights;
    const char *folder, *option;
    char *value;
    bool value_is_next, past_options;
};

static void scan_word(struct search *search, const char *word)
{
    if (search->past_options || search->value_is_next) {
        search->value_is_next = false;
    } else if (g_str_has_prefix(word, search->option)) {
        g_free(search->value);
        search->value = g_strdup(word + strlen(search->option));
    } else {
        search->value_is_next = !strchr(word, '=') && text_matches_any(options_with_values, word);
        search->past_options = word[0] != '-' || g_str_has_prefix(word, "--module=");
    }
}

/* A shell's quotes and comments are near enough to the launcher's. */
static GStrv split(const char *text)
{
    GStrv words = NULL;
    return text && g_shell_parse_argv(text, NULL, &words, NULL) ? words : g_new0(char *, 1);
}

static void scan_file(struct search *search, const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, search->folder);
    auto_close int fd = open_as_user(search->rights, path, O_RDONLY);
    struct stat status;
    /* To read a pipe would take the bytes from the JVM. */
    if (fd < 0 || fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    g_autoptr(GString) text = lines_read(fd, MAX_ARGUMENT_FILE_BYTES);
    g_auto(GStrv) words = split(text ? g_strdelimit(text->str, "\r", '\n') : NULL);
    for (char **word = words; *word; word++)
        scan_word(search, *word);
}

static void scan_words(struct search *search, char *const *words)
{
    search->value_is_next = search->past_options = false;
    for (; *words && !search->past_options; words++) {
        if (**words == '@')
            scan_file(search, *words + 1);
        else
            scan_word(search, *words);
    }
}

static void scan_variable(struct search *search, char **variables, const char *name)
{
    g_auto(GStrv) words = split(g_environ_getenv(variables, name));
    scan_words(search, words);
}

char *property_find(const struct proc *proc, const struct rights *rights, const char *folder,
                    const char *name)
{
    g_autofree char *option = g_strconcat("-D", name, "=", NULL);
    g_auto(GStrv) variables = proc_read_words(proc, "environ");
    g_auto(GStrv) command = proc_read_words(proc, "cmdline");
    struct search search = {.rights = rights, .folder = folder, .option = option};
    /* In HotSpot's order, in which the last one wins. */
    scan_variable(&search, variables, "JAVA_TOOL_OPTIONS");
    scan_variable(&search, variables, "JDK_JAVA_OPTIONS");
    if (command && command[0])
        scan_words(&search, command + 1);
    scan_variable(&search, variables, "_JAVA_OPTIONS");
    return search.value;
}
