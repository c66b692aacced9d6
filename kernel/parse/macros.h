/* Macros, as the C preprocessor defines and expands them. */
#pragma once

#include "kernel/build.h"
#include "kernel/parse/lexer.h"

typedef struct {
    TreeBuilder *builder; /* takes the errors */
    GStringChunk *strings;
    GHashTable *macros; /* by name */
    size_t work;        /* the tokens that expansions have made so far */
    unsigned depth;
} MacroTable;

MacroTable macro_table_new(TreeBuilder *builder, GStringChunk *strings);
void macro_table_clear(MacroTable *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MacroTable, macro_table_clear)

/* The tokens are those that follow #define. */
void macro_define(MacroTable *table, const Token *tokens, unsigned count);

/* Appends the tokens to `output`, with every macro expanded. */
void macros_expand(MacroTable *table, const Token *tokens, unsigned count, GArray *output);

static inline GArray *token_list_new(void)
{
    return g_array_new(false, false, sizeof(Token));
}

static inline Token *token_at(const GArray *tokens, unsigned index)
{
    return &g_array_index(tokens, Token, index);
}
