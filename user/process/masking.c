#include "user/process/masking.h"

#include "base/text.h"
#include "store/model/run.h"

#include <string.h>

/* A script, and a list of JVM options in that. */
enum { MAX_NESTING = 2, MAX_NAME_BYTES = 100 };

/* ## The shapes of what is kept. Each is matched against a whole text. */

/* clang-format off */
#define NUMBER "[-+]?(?:\\d{1,19}(?:\\.\\d{0,19})?|\\.\\d{1,19})(?:[eE][-+]?\\d{1,3})?"
#define NUMBERS NUMBER "(?:[,x]" NUMBER "){0,15}(?i:[kmgt]i?b?|[mun]?s|[hdfl%])?"
#define PLAIN_WORD "[A-Za-z][a-z]{0,11}|[A-Z]{1,12}|(?i:b?float|fp|u?int)(?:8|16|32|64)"
#define HARMLESS "|" NUMBERS "|" PLAIN_WORD "|local\\[[\\d*]+]|--?|[.;|&<>]{1,2}"

/* Words as people join them ("log4j2", "useSSL", "MAX_L2"), which random characters are not. */
#define HUMP "[A-Z]{1,4}[a-z]{2,20}|At|By|I[dnps]|Ms|O[fnpr]|Pw|To|Up"
#define NAME_PART                                                                                  \
    "(?>[A-Z]{2,20}(?:\\d{1,3}[A-Z]?)?(?![a-z])|\\d{1,3}|"                                         \
    "[A-Za-z][a-z]{0,24}(?:\\d{1,2}[a-z]?)?(?:" HUMP ")*(?:[A-Z]{2,4})?\\d{0,2})"
#define NAME "_?(?=[A-Za-z])" NAME_PART "(?:[._-]" NAME_PART ")*"
#define LONG_OPTION "--[a-z]+(?:[.-][a-z]+)*(?:=.*)?"

#define NO_URL "(?!.*://|jdbc:)"
#define PATHS NO_URL "(?!.* -)[^=?\"\\x00-\\x1f]+"
#define PROGRAM_FILE "[\\w./+-]+\\.(?:jar|java|sh|py)|[\\w./+-]*/(?:java|mvnw?|gradlew?|spark-submit)"
#define SETTING NO_URL "[\\w .,:=/*%+#$(){}\\[\\]-]*"
#define MAIN_CLASS "[\\w.$/]+"
#define CLASSES "\\*?" NAME "(?:[*#$,+]+" NAME ")*\\*?"
#define USUAL_CLASS "(?:[a-z][a-z0-9]*\\.)*[A-Z][a-z]+(?:[A-Z][a-z]{2,})*"

#define JVM_SWITCH "-XX:[+-]\\w+|-X(?:m[xsn]|ss)\\d+[kmgtKMGT]?"
/* The first group is the flag. -XX:OnError and its kin take a command, and are not among them. */
#define JVM_SETTING                                                                                \
    "(-XX:(?!On)\\w+[=:]|-(?:[ed]a|verbose|X(?:log|loggc|share|verify|check|bootclasspath/?.?)):).*"
/* The first group is kept, and the second masked. mysql's -p has the password joined to it. */
#define OPAQUE_OPTION                                                                              \
    "(?|(-XX:On\\w+=)(.*)|(-(?:javaagent|agentlib|agentpath):(?![^=]*://)[^=?]+=?)(.*)" \
    "|(-Xrun[a-z]+:)(.*)|(-p)(?!(?:l|w|wd|ass|asswd|assword|ort|ath)(?:=|\\z))(.+))"

#define SECRET_NAME                                                                                \
    "(?i:pass|pwd|secret|token|cred|auth|key|bearer|cookie|session|signature|private|salt|login)|" \
    "(?:(?<![A-Za-z])|(?<=\\A-[DP])|(?<=[a-z])(?=[A-Z]))"                                          \
    "(?i:pin|sig|otp|psk|jwt|sas|pat|sk|dsn|basic)(?![a-z])|"                                      \
    "(?i:pw)(?![a-z])|\\A-[pPwa]\\z"
/* clang-format on */

/* ## The names whose values are more than numbers and words, without their "--" or "-D". */

static char *const path_names[] = {
    "cp",
    "classpath",
    "class-path",
    "module-path",
    "jar",
    "CLASSPATH",
    "JAVA_HOME",
    "upgrade-module-path",
    "LD_PRELOAD",
    "LD_LIBRARY_PATH",
    "java.class.path",
    "java.library.path",
    "*-class-path",
    "sourceCodeIndexerPath",
    NULL,
};

static char *const setting_names[] = {
    "org.nd4j.*",           "nd4j.*",    "org.bytedeco.*", "file.encoding", "add-opens",
    "add-exports",          "add-reads", "add-modules",    "limit-modules", "patch-module",
    "enable-native-access", "OMP_*",     "OPENBLAS_*",     "MKL_*",         NULL,
};

static char *const jvm_option_names[] = {
    "*_OPTS",         "*JAVA*_OPTIONS", "argLine", "*.extraJavaOptions",
    "*-java-options", "*.jvmargs",      NULL,
};

/* These go by their whole spelling: a program's own --test may be followed by anything. */
static char *const class_options[] = {"--class", "-Dexec.mainClass", "-Dtest", NULL};

struct masker {
    int nesting;
    /* Among java's options. If its main class may have gone by, or it may be no java, UNSURE. */
    enum { ELSEWHERE, JAVA_OPTIONS, JAVA_UNSURE } context;
    bool after_shell;
    bool after_secret_name; /* until the next option, since "Bearer" or "=" may come between */
    const char *option;     /* the word before, if this one may be its value */
};

static char **mask_words(char *const *words, int nesting, bool has_program);

/* A text on which the matcher gives up has no shape, and so is masked. */
static GMatchInfo *match(const char *shape, const char *text)
{
    g_autofree char *whole = g_strconcat("\\A(?:", shape, ")\\z", NULL);
    g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) groups = NULL;
    return g_regex_match(regex, text, 0, &groups) ? g_steal_pointer(&groups) : NULL;
}

static bool is(const char *shape, const char *text)
{
    g_autoptr(GMatchInfo) groups = match(shape, text);
    return groups;
}

static bool is_secret_like(const char *text)
{
    return g_regex_match_simple(SECRET_NAME, text, G_REGEX_RAW, 0);
}

/* It may have settings of its own, as "granularity=fine,compact" and "user: me" have. */
static bool is_setting(const char *value)
{
    size_t last = strlen(value);
    while (last && !strchr("=: ", value[last - 1]))
        last--;
    g_autofree char *names = g_strndup(value, last);
    return is(SETTING, value) && !is_secret_like(names);
}

static char *keep_if(bool harmless, const char *text)
{
    return g_strdup(harmless ? text : MASK);
}

static char *mask_nested(const struct masker *masker, const char *text, bool has_program)
{
    g_auto(GStrv) words = NULL;
    if (masker->nesting == MAX_NESTING || !g_shell_parse_argv(text, NULL, &words, NULL))
        return keep_if(!*text, text);
    g_auto(GStrv) masked = mask_words(words, masker->nesting + 1, has_program);
    return g_strjoinv(" ", masked);
}

static const char *bare_name(const char *option)
{
    return option + (g_str_has_prefix(option, "-D") ? 2 : strspn(option, "-"));
}

static bool is_name(const char *option)
{
    /* Gradle's properties start with -P. */
    const char *name = is("-P[a-z].*", option) ? option + 2 : bare_name(option);
    return strlen(option) <= MAX_NAME_BYTES && is(NAME, name);
}

/* NULL unless the option is one whose values are known. */
static char *mask_known_value(const struct masker *masker, const char *option, const char *value)
{
    const char *name = bare_name(option);
    if (text_matches_any(path_names, name))
        return keep_if(is(PATHS, value), value);
    if (text_matches_any(class_options, option))
        return keep_if(is(CLASSES, value) || is(HARMLESS, value), value);
    if (text_matches_any(setting_names, name))
        return keep_if(is_setting(value), value);
    return text_matches_any(jvm_option_names, name) ? mask_nested(masker, value, false) : NULL;
}

/* NAME=VALUE. The padding of base64 does not make one. */
static char *mask_assignment(const struct masker *masker, const char *word, const char *value)
{
    g_autofree char *name = g_strndup(word, value - 1 - word);
    if (!is_name(name) || (name[0] != '-' && (!*value || *value == '=')))
        return g_strdup(MASK);
    g_autofree char *masked =
        is_secret_like(name)
            ? g_strdup(MASK)
            : mask_known_value(masker, name, value) ?: keep_if(is(HARMLESS, value), value);
    /* What looks like a name may be the start of a token that has an "=" in it. */
    if (g_str_equal(masked, MASK) && !is("-[-D].*|[a-z._-]+|[A-Z_]+", name))
        return g_strdup(MASK);
    return g_strconcat(name, "=", masked, NULL);
}

/* NULL unless it is an option with a syntax of its own. */
static char *mask_special_option(const char *word)
{
    if (is(JVM_SWITCH, word))
        return g_strdup(word);
    g_autoptr(GMatchInfo) setting = match(JVM_SETTING, word);
    g_autoptr(GMatchInfo) opaque = match(OPAQUE_OPTION, word);
    if (!setting && !opaque)
        return NULL;
    g_autofree char *flag = g_match_info_fetch(setting ?: opaque, 1);
    const char *value = word + strlen(flag);
    bool harmless = !*value || (setting && !is_secret_like(flag) && is_setting(value));
    return g_strconcat(flag, harmless ? value : MASK, NULL);
}

static char *mask_option(struct masker *masker, const char *word)
{
    char *special = mask_special_option(word);
    const char *equals = strchr(word, '=');
    bool is_property = masker->context != ELSEWHERE && g_str_has_prefix(word, "-D");
    bool takes_next = !special && !equals && !is_property;
    masker->option = takes_next && is_name(word) ? word : NULL;
    /* To java, -p is the module path. */
    if (masker->context == JAVA_OPTIONS && g_str_equal(word, "-p"))
        masker->option = "--module-path";
    masker->after_secret_name = takes_next && is_secret_like(masker->option ?: word);
    if (g_str_has_prefix(word, "--module="))
        masker->context = ELSEWHERE;
    if (special)
        return special;
    return equals ? mask_assignment(masker, word, equals + 1) : keep_if(is_name(word), word);
}

/* The first word after java's options, or an @file among them. NULL if it is neither. */
static char *mask_java_operand(struct masker *masker, const char *word)
{
    bool sure = masker->context == JAVA_OPTIONS, is_file = word[0] == '@';
    masker->context = is_file ? JAVA_UNSURE : ELSEWHERE;
    bool harmless = is_file ? sure && is(PATHS, word) : is(sure ? MAIN_CLASS : USUAL_CLASS, word);
    return harmless ? g_strdup(word) : NULL;
}

static char *mask_operand(struct masker *masker, const char *option, const char *word)
{
    if (option && masker->after_shell && is("-[a-z]*c", option))
        return mask_nested(masker, word, true);
    char *known = option ? mask_known_value(masker, option, word) : NULL;
    if (known) {
        masker->context = g_str_equal(option, "-jar") ? ELSEWHERE : masker->context;
        return known;
    }
    if (masker->context != ELSEWHERE && (known = mask_java_operand(masker, word)))
        return known;
    if (is(PROGRAM_FILE, word))
        return g_strdup(word);
    const char *equals = strchr(word, '=');
    masker->after_secret_name = (!equals || !equals[1]) && is_secret_like(word);
    return equals ? mask_assignment(masker, word, equals + 1) : keep_if(is(HARMLESS, word), word);
}

static char *mask_word(struct masker *masker, const char *word, bool is_program)
{
    const char *option = g_steal_pointer(&masker->option);
    /* The value of an option may itself start with a dash. */
    if (masker->after_secret_name && !is(option ? LONG_OPTION : "-.*", word)) {
        masker->context = ELSEWHERE;
        return g_strdup(MASK);
    }
    if (word[0] == '-' && !is(NUMBERS "|--?", word))
        return mask_option(masker, word);
    char *masked =
        is_program && is(PATHS, word) ? g_strdup(word) : mask_operand(masker, option, word);
    if (is("[^=]*(?<![^/])java", masked))
        masker->context = is_program ? JAVA_OPTIONS : JAVA_UNSURE;
    masker->after_shell = is("[^=]*(?<![^/])(?:ba|da|z)?sh", masked);
    return masked;
}

static char **mask_words(char *const *words, int nesting, bool has_program)
{
    struct masker masker = {.nesting = nesting};
    GPtrArray *masked = g_ptr_array_new();
    for (size_t i = 0; words[i]; i++) {
        g_ptr_array_add(masked, mask_word(&masker, words[i], has_program && i == 0));
        /* In a script, java's command may end inside a word. */
        if (nesting && strpbrk(words[i], ";&|") && masker.context == JAVA_OPTIONS)
            masker.context = JAVA_UNSURE;
    }
    g_ptr_array_add(masked, NULL);
    return (char **)g_ptr_array_free(masked, FALSE);
}

char **masking_command(char *const *words)
{
    return mask_words(words, 0, true);
}

const char *masking_variable(const char *name, const char *value)
{
    return !is_secret_like(name) && is_setting(value) ? value : MASK;
}
