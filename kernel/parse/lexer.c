#include "kernel/parse/lexer.h"

static bool is_name_character(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

/* Joins each line that ends in a backslash to the next. The line breaks that it removes are put
 * back after the joined line, so that later lines keep their numbers. */
static char *join_lines(const char *text)
{
    GString *joined = g_string_new(NULL);
    for (unsigned removed = 0; *text; text++) {
        if (text[0] == '\\' && text[1 + (text[1] == '\r')] == '\n') {
            text += 1 + (text[1] == '\r');
            removed++;
            continue;
        }
        g_string_append_c(joined, *text);
        for (; *text == '\n' && removed; removed--)
            g_string_append_c(joined, '\n');
    }
    return g_string_free(joined, false);
}

static size_t number_length(const char *at)
{
    /* In 0xe+1, the e is a digit and starts no exponent. */
    const char *exponent_letters = g_ascii_tolower(at[1]) == 'x' ? "pP" : "eE";
    size_t length = 1;
    while (is_name_character(at[length]) || at[length] == '.' ||
           ((at[length] == '+' || at[length] == '-') && strchr(exponent_letters, at[length - 1])))
        length++;
    return length;
}

static size_t symbol_length(const char *at)
{
    if (at[0] == '"') {
        size_t length = 1 + strcspn(at + 1, "\"\n");
        return length + (at[length] == '"');
    }
    if (at[0] == at[1] && strchr("<>", at[0]))
        return at[2] == '=' ? 3 : 2;
    if ((at[0] == at[1] && strchr("+-&|#", at[0])) ||
        (at[1] == '=' && strchr("+-*/%&|^<>=!", at[0])))
        return 2;
    return (unsigned char)at[0] < 0x80 ? 1 : strnlen(at, (size_t)g_utf8_skip[(unsigned char)at[0]]);
}

/* Sets the token's kind, and returns its length. */
static size_t scan(const char *at, Token *token)
{
    if (g_ascii_isdigit(at[0]) || (at[0] == '.' && g_ascii_isdigit(at[1]))) {
        token->kind = TOKEN_NUMBER;
        return number_length(at);
    }
    size_t length = 0;
    while (is_name_character(at[length]))
        length++;
    token->kind = length ? TOKEN_NAME : TOKEN_SYMBOL;
    return length ? length : symbol_length(at);
}

void lex(const char *text, unsigned line, GStringChunk *strings, GArray *tokens)
{
    g_autofree char *joined = strchr(text, '\\') ? join_lines(text) : NULL;
    Token token = { .starts_line = true };
    for (const char *at = joined ? joined : text; *at && tokens->len <= MAX_TOKENS;) {
        token.line = line;
        if (g_ascii_isspace(*at) || *at == '\v' || *at == UNCOUNTED_LINE_BREAK) {
            token.starts_line |= *at == '\n' || *at == UNCOUNTED_LINE_BREAK;
            line += *at++ == '\n';
        } else if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\n");
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            if (!end) {
                Token open = { "/*", line, TOKEN_OPEN_COMMENT };
                g_array_append_val(tokens, open);
                return;
            }
            for (; at < end + 2; at++)
                line += *at == '\n';
        } else {
            size_t length = scan(at, &token);
            token.text = g_string_chunk_insert_len(strings, at, (gssize)length);
            g_array_append_val(tokens, token);
            at += length;
            token = (Token){ 0 };
            continue;
        }
        token.follows_space = true;
    }
}

char *tokens_spell(const Token *tokens, unsigned count)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < count; i++)
        g_string_append_printf(text, "%s%s", i && tokens[i].follows_space ? " " : "",
                               tokens[i].text);
    return g_string_free(text, false);
}
