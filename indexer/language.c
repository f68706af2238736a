#include "indexer/language.h"

#include <string.h>

static const struct language {
    const char *extension;
    const char *const *class_words; /* what comes before the name of a class */
    const char *file_class;         /* follows the file's name, in the class for its loose code */
    bool nested_comments, raw_long_strings, single_quoted_strings, nested_packages;
} languages[] = {
    {.extension = ".java",
     .class_words = (const char *[]){"class", "interface", "enum", "record", NULL}},
    {".kt", (const char *[]){"class", "interface", "object", NULL}, "Kt", .nested_comments = true,
     .raw_long_strings = true},
    {".kts", (const char *[]){"class", "interface", "object", NULL}, "", .nested_comments = true,
     .raw_long_strings = true},
    {".scala", (const char *[]){"class", "trait", "object", "enum", NULL}, "$package",
     .nested_comments = true, .raw_long_strings = true, .nested_packages = true},
    {".groovy", (const char *[]){"class", "interface", "enum", "trait", "record", NULL}, "",
     .single_quoted_strings = true},
};

static const struct language *language_of(const char *file_name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++)
        if (g_str_has_suffix(file_name, languages[i].extension))
            return &languages[i];
    return NULL;
}

bool language_knows(const char *file_name)
{
    return language_of(file_name);
}

/* ## Tokens */

enum token_kind { TOKEN_END, TOKEN_WORD, TOKEN_QUOTED_WORD, TOKEN_STRING, TOKEN_SIGN };

/* On one token, whose text lacks its quotes. */
struct lexer {
    const struct language *language;
    const char *rest;
    enum token_kind kind;
    const char *text;
    int length;
};

static bool is_letter(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (guchar)c > 0x7f;
}

static const char *after_comment(const char *at, bool nested)
{
    for (int depth = 0; *at; at++) {
        bool opens = at[0] == '/' && at[1] == '*' && (nested || depth == 0);
        if (opens || (at[0] == '*' && at[1] == '/')) {
            at++;
            if ((depth += opens ? 1 : -1) == 0)
                return at + 1;
        }
    }
    return at;
}

static const char *after_space(const char *at, const struct language *language)
{
    for (;;) {
        if (g_ascii_isspace(*at))
            at++;
        else if ((at[0] == '/' && at[1] == '/') || (at[0] == '#' && at[1] == '!'))
            at += strcspn(at, "\r\n");
        else if (at[0] == '/' && at[1] == '*')
            at = after_comment(at, language->nested_comments);
        else
            return at;
    }
}

/* A short string ends with its line, so a quote that is misread spoils no more than that. */
static void take_quoted(struct lexer *lexer, const char *open)
{
    size_t quotes = open[1] == open[0] && open[2] == open[0] ? 3 : 1;
    bool escapes = quotes == 1 || !lexer->language->raw_long_strings;
    const char *at = lexer->text = open + quotes;
    while (*at && !(*at == *open && strncmp(at, open, quotes) == 0) &&
           (quotes > 1 || (*at != '\n' && *at != '\r')))
        at += escapes && at[0] == '\\' && at[1] ? 2 : 1;
    lexer->kind = *open == '`' ? TOKEN_QUOTED_WORD : TOKEN_STRING;
    lexer->length = (int)(at - lexer->text);
    lexer->rest = *at == *open ? at + quotes : at;
}

static bool opens_quote(const char *at, const struct language *language)
{
    /* Scala's 'symbol has no closing quote. */
    if (*at == '\'' && at[1] && !language->single_quoted_strings)
        return at[1] == '\\' || *g_utf8_next_char(at + 1) == '\'';
    return *at == '"' || *at == '`' || *at == '\'';
}

static void advance(struct lexer *lexer)
{
    const char *at = lexer->text = after_space(lexer->rest, lexer->language);
    if (opens_quote(at, lexer->language)) {
        take_quoted(lexer, at);
        return;
    }
    lexer->kind = !*at ? TOKEN_END : is_letter(*at) ? TOKEN_WORD : TOKEN_SIGN;
    at += lexer->kind == TOKEN_SIGN;
    while (lexer->kind == TOKEN_WORD && is_letter(*at))
        at++;
    lexer->length = (int)(at - lexer->text);
    lexer->rest = at;
}

/* Steps over a keyword or a sign, if it is next. */
static bool take(struct lexer *lexer, const char *text)
{
    bool found = (lexer->kind == TOKEN_WORD || lexer->kind == TOKEN_SIGN) &&
                 *lexer->text == *text && strncmp(lexer->text, text, lexer->length) == 0 &&
                 !text[lexer->length];
    if (found)
        advance(lexer);
    return found;
}

static bool take_any(struct lexer *lexer, const char *const *texts)
{
    while (*texts && !take(lexer, *texts))
        texts++;
    return *texts;
}

static bool is_name(const struct lexer *lexer)
{
    return lexer->kind == TOKEN_WORD || lexer->kind == TOKEN_QUOTED_WORD;
}

/* ## Declarations */

/* Bounds what a file of nothing but declarations can cost. */
enum { MAX_PACKAGE_BYTES = 1024, MAX_CLASSES_BYTES = 1 << 20 };

struct parser {
    struct lexer lexer;
    GString *classes;
    GString *file_class; /* without its package */
    GString *package;    /* with a dot at its end, unless it is empty */
    GArray *blocks;      /* for each open package block, the length of `package` outside it */
    gssize indented;     /* the same for the outermost `package a:` of Scala 3, or -1 */
    int depth;           /* of braces, other than those of package blocks */
};

static void declare(struct parser *parser, const char *name, int length)
{
    if (parser->classes->len < MAX_CLASSES_BYTES)
        g_string_append_printf(parser->classes, "%s%s%.*s", parser->classes->len ? "\n" : "",
                               parser->package->str, length, name);
}

static void parse_package(struct parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    gsize outside = parser->package->len;
    bool nests = lexer->language->nested_packages, is_object = nests && take(lexer, "object");
    if (!nests && (outside || parser->classes->len))
        return;
    while (is_name(lexer) && parser->package->len < MAX_PACKAGE_BYTES) {
        g_string_append_printf(parser->package, "%.*s.", lexer->length, lexer->text);
        advance(lexer);
        if (!take(lexer, "."))
            break;
    }
    if (is_object) {
        declare(parser, "package", strlen("package"));
        g_string_truncate(parser->package, outside);
    } else if (nests && take(lexer, "{")) {
        g_array_append_val(parser->blocks, outside);
    } else if (nests && take(lexer, ":") && parser->indented < 0) {
        parser->indented = (gssize)outside;
    }
}

static void close_brace(struct parser *parser)
{
    GArray *blocks = parser->blocks;
    if (parser->depth > 0) {
        parser->depth--;
    } else if (blocks->len) {
        g_string_truncate(parser->package, g_array_index(blocks, gsize, blocks->len - 1));
        g_array_set_size(blocks, blocks->len - 1);
    }
}

static void parse_top_level(struct parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    if (parser->indented >= 0 && strchr("\r\n", lexer->text[-1])) {
        g_string_truncate(parser->package, parser->indented);
        parser->indented = -1;
    }
    if (take(lexer, "package")) {
        parse_package(parser);
    } else if (take_any(lexer, lexer->language->class_words)) {
        if (is_name(lexer))
            declare(parser, lexer->text, lexer->length);
    } else if (take(lexer, "JvmName")) {
        /* Before the package, it can only be Kotlin's @file:JvmName. */
        if (take(lexer, "(") && lexer->kind == TOKEN_STRING && !parser->package->len)
            g_string_printf(parser->file_class, "%.*s", lexer->length, lexer->text);
    } else if (take(lexer, ".") || take(lexer, ":")) {
        /* Foo.class and Foo::class declare nothing. */
        take(lexer, "class");
    } else {
        advance(lexer);
    }
}

char *language_classes(const char *file_name, const char *text)
{
    const struct language *language = language_of(file_name);
    g_autoptr(GString) package = g_string_new(NULL);
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(gsize));
    g_autoptr(GString) file_class =
        g_string_new_len(file_name, (gssize)(strlen(file_name) - strlen(language->extension)));
    g_string_append(file_class, language->file_class ?: "");
    struct parser parser = {.lexer = {.language = language, .rest = text},
                            .classes = g_string_new(NULL),
                            .file_class = file_class,
                            .package = package,
                            .blocks = blocks,
                            .indented = -1};

    for (advance(&parser.lexer); parser.lexer.kind != TOKEN_END;) {
        if (take(&parser.lexer, "{"))
            parser.depth++;
        else if (take(&parser.lexer, "}"))
            close_brace(&parser);
        else if (parser.depth == 0)
            parse_top_level(&parser);
        else
            advance(&parser.lexer);
    }
    if (language->file_class || !parser.classes->len)
        declare(&parser, file_class->str, (int)file_class->len);
    return g_string_free(parser.classes, FALSE);
}
