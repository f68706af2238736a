#include "reports/shell/completion.h"

#include "base/text.h"
#include "reports/shell/commands.h"
#include "reports/shell/request.h"

#include <string.h>

static void offer(struct completion *completion, const char *word)
{
    g_autofree char *safe = text_for_terminal(word);
    if (g_str_has_prefix(word, completion->typed) && g_str_equal(safe, word) &&
        !g_ptr_array_find_with_equal_func(completion->words, word, g_str_equal, NULL))
        g_ptr_array_add(completion->words, g_steal_pointer(&safe));
}

static void offer_all(struct completion *completion, const char *const *words)
{
    for (; words && *words; words++)
        offer(completion, *words);
}

static void offer_paths(struct completion *completion)
{
    const char *slash = strrchr(completion->typed, '/');
    g_autofree char *folder =
        g_strndup(completion->typed, slash ? slash + 1 - completion->typed : 0);
    g_autofree char *real = session_expand_path(folder[0] ? folder : ".");
    g_autoptr(GDir) entries = g_dir_open(real, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *file = g_build_filename(real, name, NULL);
        g_autofree char *path =
            g_strconcat(folder, name, g_file_test(file, G_FILE_TEST_IS_DIR) ? "/" : "", NULL);
        if (name[0] != '.' || completion->typed[strlen(folder)] == '.')
            offer(completion, path);
    }
}

/* One package at a time, or by the name alone. */
static void offer_class(struct completion *completion, const char *name)
{
    size_t typed = strlen(completion->typed);
    const char *next = g_str_has_prefix(name, completion->typed) ? strchr(name + typed, '.') : NULL;
    g_autofree char *part = next ? g_strndup(name, next + 1 - name) : g_strdup(name);
    offer(completion, part);
    const char *last = strrchr(name, '.');
    if (last && typed)
        offer(completion, last + 1);
}

static void offer_from_log(struct completion *completion, struct log *log, enum words kind)
{
    g_autoptr(LogReader) reader = log ? log_open(log, NULL) : NULL;
    g_autoptr(GPtrArray) words = reader ? scan_words(reader, kind) : NULL;
    for (guint i = 0; words && i < words->len; i++)
        (kind == WORDS_CLASSES ? offer_class : offer)(completion, words->pdata[i]);
}

static void offer_from_cache(struct completion *completion, const struct aot_cache *cache,
                             enum topic topic)
{
    for (guint i = 0; cache && i < cache->elements->len; i++) {
        const struct aot_element *element = aot_element(cache, (int32_t)i);
        if (topic == TOPIC_CLASS && element->type == AOT_CLASS && element->name[0] != '[')
            offer_class(completion, element->name);
        else if (topic == TOPIC_DTYPE && (!i || element->type_name != element[-1].type_name))
            offer(completion, element->type_name);
    }
}

static void offer_topic(struct completion *completion, struct session *session, enum topic topic)
{
    static const enum words kinds[] = {
        [TOPIC_OP_NAME] = WORDS_OP_NAMES,   [TOPIC_CLASS] = WORDS_CLASSES,
        [TOPIC_SOURCE_FILE] = WORDS_FILES,  [TOPIC_THREAD] = WORDS_THREADS,
        [TOPIC_DTYPE] = WORDS_DTYPES,       [TOPIC_LAYER] = WORDS_LAYERS,
        [TOPIC_VARIABLE] = WORDS_VARIABLES, [TOPIC_TEST] = WORDS_TESTS,
    };
    switch (topic) {
    case TOPIC_NONE:
        break;
    case TOPIC_COMMAND:
        for (const struct command *const *command = commands; *command; command++)
            offer(completion, (*command)->name);
        break;
    case TOPIC_PATH:
        offer_paths(completion);
        break;
    case TOPIC_LOG:
        for (guint i = 0; i < session->logs->len; i++)
            offer(completion, ((struct log *)session->logs->pdata[i])->path);
        break;
    default:
        if (session->current && session->current->aot)
            offer_from_cache(completion, session->current->aot->cache, topic);
        else
            offer_from_log(completion, session->current, kinds[topic]);
    }
}

/* The option whose value comes after a word, or NULL. */
static const struct option *option_before(const GPtrArray *options, const char *word)
{
    for (guint i = 0; i < options->len; i++) {
        const struct option *option = options->pdata[i];
        if (option->value && word[0] == '-' && word[1] &&
            (word[1] == '-' ? g_str_equal(word + 2, option->name)
                            : word[1] == option->letter && !word[2]))
            return option;
    }
    return NULL;
}

static void offer_for(struct completion *completion, struct session *session,
                      const struct command *command, const char *previous)
{
    g_autoptr(GPtrArray) options = request_options(command);
    g_auto(GStrv) halves = g_strsplit(completion->typed, "=", 2);
    const struct option *option = halves[0] && halves[1] ? option_before(options, halves[0]) : NULL;
    if (option)
        memmove(completion->typed, halves[1], strlen(halves[1]) + 1);
    if (option || (option = option_before(options, previous))) {
        offer_all(completion, option->choices);
        offer_topic(completion, session, option->topic);
    } else if (completion->typed[0] == '-') {
        for (guint i = 0; i < options->len; i++) {
            g_autofree char *name =
                g_strconcat("--", ((struct option *)options->pdata[i])->name, NULL);
            offer(completion, name);
        }
    } else if (command == &command_break && g_str_equal(previous, "layer")) {
        offer_topic(completion, session, TOPIC_LAYER);
    } else if (command == &command_break && g_str_equal(previous, "op")) {
        offer_topic(completion, session, TOPIC_OP_NAME);
    } else {
        offer_all(completion, command->words);
        offer_topic(completion, session, command->topic);
    }
}

struct completion completion_find(struct session *session, const char *line)
{
    /* A last letter makes the word at the cursor one, even if it is empty so far. */
    g_autofree char *marked = g_strconcat(line, "x", NULL);
    g_auto(GStrv) words = NULL;
    int count = 0;
    g_shell_parse_argv(marked, &count, &words, NULL);
    struct completion completion = {
        count ? g_strndup(words[count - 1], strlen(words[count - 1]) - 1) : g_strdup(""),
        g_ptr_array_new_with_free_func(g_free)};
    const struct command *command = count > 1 ? commands_find_in(session, words[0], NULL) : NULL;
    if (count == 1)
        offer_topic(&completion, session, TOPIC_COMMAND);
    else if (command)
        offer_for(&completion, session, command, words[count - 2]);
    g_ptr_array_sort(completion.words, text_compare_indirect);
    return completion;
}

void completion_clear(struct completion *completion)
{
    g_free(completion->typed);
    g_ptr_array_unref(completion->words);
}
