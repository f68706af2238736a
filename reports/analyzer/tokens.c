#include "reports/analyzer/tokens.h"

#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <yajl/yajl_parse.h>

enum { BLOCK_BYTES = 1 << 16 };

struct queued {
    enum token_kind kind;
    size_t text, size; /* in `texts` */
    int64_t end;       /* in the file */
};

/* The parser pushes a block's tokens into a queue, from which the reader pulls them. */
struct tokens {
    char *path;
    struct tokens *outer;
    FILE *file;
    yajl_handle parser;
    int64_t start, block_start, position;
    bool ended;
    GArray *queue;
    guint next;
    GString *texts;
    char *syntax_error; /* due once the queue is empty, at block_start */
    GError *failure;
};

static int push(void *context, enum token_kind kind, const void *text, size_t size)
{
    struct tokens *tokens = context;
    struct queued token = {kind, tokens->texts->len, size,
                           tokens->block_start + (int64_t)yajl_get_bytes_consumed(tokens->parser)};
    g_string_append_c(g_string_append_len(tokens->texts, text, (gssize)size), '\0');
    g_array_append_val(tokens->queue, token);
    return true;
}

static int on_null(void *tokens)
{
    return push(tokens, TOKEN_NULL, "", 0);
}

static int on_flag(void *tokens, int flag)
{
    const char *text = flag ? "true" : "false";
    return push(tokens, TOKEN_FLAG, text, strlen(text));
}

static int on_number(void *tokens, const char *text, size_t size)
{
    return push(tokens, TOKEN_NUMBER, text, size);
}

static int on_string(void *tokens, const unsigned char *text, size_t size)
{
    return push(tokens, TOKEN_STRING, text, size);
}

static int on_object(void *tokens)
{
    return push(tokens, TOKEN_OBJECT, "", 0);
}

static int on_list(void *tokens)
{
    return push(tokens, TOKEN_LIST, "", 0);
}

static int on_close(void *tokens)
{
    return push(tokens, TOKEN_CLOSE, "", 0);
}

static struct tokens *tokens_new(FILE *file)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_flag,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_string,
        .yajl_end_map = on_close,
        .yajl_start_array = on_list,
        .yajl_end_array = on_close,
    };
    struct tokens *tokens = g_new(struct tokens, 1);
    *tokens = (struct tokens){.file = file,
                              .parser = yajl_alloc(&callbacks, NULL, tokens),
                              .queue = g_array_new(FALSE, FALSE, sizeof(struct queued)),
                              .texts = g_string_new(NULL)};
    return tokens;
}

struct tokens *tokens_open(const char *path)
{
    bool is_file = g_file_test(path, G_FILE_TEST_IS_REGULAR);
    FILE *file = is_file ? fopen(path, "re") : NULL;
    const char *cause = is_file ? g_strerror(errno) : "it is not a regular file";
    struct tokens *tokens = tokens_new(file);
    tokens->path = g_strdup(path);
    if (!file) {
        error_set(&tokens->failure, "cannot read %s: %s", path, cause);
        return tokens;
    }
    char head[sizeof BYTE_ORDER_MARK] = "";
    if (fread(head, sizeof head - 1, 1, file) && g_str_equal(head, BYTE_ORDER_MARK))
        tokens->block_start = tokens->start = sizeof head - 1;
    fseeko(file, tokens->start, SEEK_SET);
    return tokens;
}

struct tokens *tokens_inside(struct tokens *outer, const struct token *string)
{
    struct tokens *tokens = tokens_new(fmemopen((char *)string->text, string->size, "r"));
    tokens->outer = outer;
    return tokens;
}

void tokens_free(struct tokens *tokens)
{
    g_clear_pointer(&tokens->file, fclose);
    yajl_free(tokens->parser);
    g_array_unref(tokens->queue);
    g_string_free(tokens->texts, TRUE);
    g_clear_error(&tokens->failure);
    g_free(tokens->syntax_error);
    g_free(tokens->path);
    g_free(tokens);
}

/* "LINE:COLUMN" of the character before the position. */
static char *location_of(struct tokens *tokens)
{
    int64_t line = 1, column = 1;
    fseeko(tokens->file, tokens->start, SEEK_SET);
    for (int64_t at = tokens->start + 1; at < tokens->position; at++) {
        int byte = getc_unlocked(tokens->file);
        line += byte == '\n';
        column = byte == '\n' ? 1 : column + ((byte & 0xc0) != 0x80);
    }
    return g_strdup_printf("%" PRId64 ":%" PRId64, line, column);
}

void tokens_fail(struct tokens *tokens, const char *format, ...)
{
    if (tokens->failure)
        return;
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *location = location_of(tokens);
    if (tokens->outer)
        tokens_fail(tokens->outer, "in this string, at %s: %s", location, message);
    error_set(&tokens->failure, "%s:%s: %s; export it again", tokens->path ?: "", location,
              message);
}

static char *describe_syntax_error(yajl_handle parser, const char *block, size_t size)
{
    if (memchr(block, 0, size))
        return g_strdup("not JSON in UTF-8: it holds NUL bytes, as UTF-16 does");
    unsigned char *text = yajl_get_error(parser, false, NULL, 0);
    const char *cause = strchr((char *)text, ':');
    char *description = g_strconcat("broken JSON", cause, NULL);
    yajl_free_error(parser, text);
    g_strchomp(description);
    if (g_str_has_suffix(description, "."))
        description[strlen(description) - 1] = '\0';
    return description;
}

static void read_block(struct tokens *tokens)
{
    g_array_set_size(tokens->queue, tokens->next = 0);
    g_string_truncate(tokens->texts, 0);
    char block[BLOCK_BYTES];
    size_t size = fread(block, 1, sizeof block, tokens->file);
    tokens->ended = size == 0;
    if (ferror(tokens->file)) {
        tokens->syntax_error = g_strdup(g_strerror(errno));
    } else if (tokens->ended) {
        if (yajl_complete_parse(tokens->parser) != yajl_status_ok)
            tokens->syntax_error = g_strdup("the JSON is cut short here");
    } else if (yajl_parse(tokens->parser, (unsigned char *)block, size) != yajl_status_ok) {
        tokens->syntax_error = describe_syntax_error(tokens->parser, block, size);
        size = MAX(yajl_get_bytes_consumed(tokens->parser), 1);
    }
    tokens->block_start += (int64_t)size;
}

struct token tokens_next(struct tokens *tokens)
{
    while (!tokens->failure && tokens->next == tokens->queue->len) {
        if (tokens->syntax_error) {
            tokens->position = tokens->block_start;
            tokens_fail(tokens, "%s", tokens->syntax_error);
        } else if (tokens->ended) {
            break;
        } else {
            read_block(tokens);
        }
    }
    if (tokens->failure || tokens->next == tokens->queue->len)
        return (struct token){.kind = TOKEN_END, .text = ""};
    const struct queued *token = &g_array_index(tokens->queue, struct queued, tokens->next++);
    tokens->position = token->end;
    return (struct token){token->kind, tokens->texts->str + token->text, token->size};
}

struct token tokens_expect(struct tokens *tokens, enum token_kind kind, const char *what)
{
    struct token token = tokens_next(tokens);
    if (token.kind != kind)
        tokens_fail(tokens, "expected %s", what);
    return token;
}

bool tokens_more(struct tokens *tokens, struct token *token)
{
    *token = tokens_next(tokens);
    return token->kind != TOKEN_CLOSE && token->kind != TOKEN_END;
}

void tokens_skip(struct tokens *tokens, struct token first)
{
    int64_t depth = 0;
    for (struct token token = first; token.kind != TOKEN_END; token = tokens_next(tokens)) {
        depth +=
            (token.kind == TOKEN_OBJECT || token.kind == TOKEN_LIST) - (token.kind == TOKEN_CLOSE);
        if (depth == 0)
            return;
    }
}

bool tokens_have_failed(const struct tokens *tokens)
{
    return tokens->failure;
}

bool tokens_check(struct tokens *tokens, GError **error)
{
    tokens_expect(tokens, TOKEN_END, "the end");
    if (tokens->failure)
        g_propagate_error(error, g_error_copy(tokens->failure));
    return !tokens->failure;
}
