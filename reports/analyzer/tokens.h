/*
 * JSON, read a token at a time, since one of the agent's files can be larger than memory.
 *
 * The first failure sticks, with the place where it happened, and from then on every token is
 * TOKEN_END. So a reader goes straight through and asks tokens_check() once.
 */
#pragma once

#include "base/error.h"

enum token_kind {
    TOKEN_END,
    TOKEN_OBJECT,
    TOKEN_LIST,
    TOKEN_CLOSE, /* of either */
    TOKEN_NULL,
    TOKEN_FLAG,
    TOKEN_NUMBER,
    TOKEN_STRING, /* a member's name too */
};

struct token {
    enum token_kind kind;
    const char *text; /* ends in a NUL, and lasts until the next token is asked for */
    size_t size;
};

struct tokens;

struct tokens *tokens_open(const char *path);
/* Over a string that holds JSON itself. Its failures become those of `outer`. */
struct tokens *tokens_inside(struct tokens *outer, const struct token *string);
void tokens_free(struct tokens *tokens);
typedef struct tokens Tokens;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tokens, tokens_free)

struct token tokens_next(struct tokens *tokens);
/* The next token, which must be of this kind; `what` names it for the message. */
struct token tokens_expect(struct tokens *tokens, enum token_kind kind, const char *what);
/* Within an object or a list: takes its next name or the start of its next element, if any. */
bool tokens_more(struct tokens *tokens, struct token *token);
/* Passes over the rest of the value that starts with this token. */
void tokens_skip(struct tokens *tokens, struct token first);

/* Fails at the last token. */
void tokens_fail(struct tokens *tokens, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool tokens_have_failed(const struct tokens *tokens);
/* Reads to the end, where nothing more may be. */
bool tokens_check(struct tokens *tokens, GError **error);
