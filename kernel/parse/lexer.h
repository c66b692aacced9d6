/* Splits text into the tokens of the C preprocessor. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_SYMBOL,       /* an operator, a string, or any other character */
    TOKEN_PRAGMA,       /* a whole #pragma line, which the preprocessor makes */
    TOKEN_OPEN_COMMENT, /* a comment that never ends */
} TokenKind;

typedef struct {
    const char *text;
    unsigned line;
    TokenKind kind : 8;
    bool starts_line, follows_space;
    bool never_expands; /* it named a macro within that macro's own expansion */
} Token;

enum { MAX_TOKENS = 1000000 };

/* Starts a line that has the number of the line before it. */
enum { UNCOUNTED_LINE_BREAK = 0x1e };

/* Appends the tokens, whose text goes into `strings`. It stops once there are more than MAX_TOKENS.
 */
void lex(const char *text, unsigned line, GStringChunk *strings, GArray *tokens);

static inline bool token_is(const Token *token, const char *text)
{
    return token->text[0] == text[0] && strcmp(token->text, text) == 0 &&
           token->kind != TOKEN_PRAGMA;
}

/* The tokens as they were written, with one space where there was any. */
char *tokens_spell(const Token *tokens, unsigned count);
