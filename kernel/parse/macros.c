#include "kernel/parse/macros.h"

enum { MAX_PARAMS = 256, MAX_DEPTH = 200, MAX_WORK = 4 * MAX_TOKENS, MAX_PASTED = 1024 };

typedef struct {
    GPtrArray *params; /* their names, or NULL if it has no parentheses */
    GArray *body;
    bool is_expanding;
} Macro;

static void macro_free(void *data)
{
    Macro *macro = data;
    g_clear_pointer(&macro->params, g_ptr_array_unref);
    g_array_unref(macro->body);
    g_free(macro);
}

MacroTable macro_table_new(TreeBuilder *builder, GStringChunk *strings)
{
    return (MacroTable){ builder, strings,
                         g_hash_table_new_full(g_str_hash, g_str_equal, NULL, macro_free) };
}

void macro_table_clear(MacroTable *table)
{
    g_hash_table_unref(table->macros);
}

/* Reads the parameters, and returns the index of the token after them. */
static unsigned read_params(MacroTable *table, Macro *macro, const Token *tokens, unsigned count)
{
    macro->params = g_ptr_array_new();
    if (count > 2 && token_is(&tokens[2], ")"))
        return 3;
    for (unsigned i = 2; i + 1 < count && tokens[i].kind == TOKEN_NAME; i += 2) {
        g_ptr_array_add(macro->params, (char *)tokens[i].text);
        if (token_is(&tokens[i + 1], ")"))
            return i + 2;
        if (!token_is(&tokens[i + 1], ",") || macro->params->len == MAX_PARAMS)
            break;
    }
    build_error(table->builder, "the macro's parameters must be up to %d names between commas",
                MAX_PARAMS);
    return count;
}

void macro_define(MacroTable *table, const Token *tokens, unsigned count)
{
    if (!count || tokens[0].kind != TOKEN_NAME) {
        build_error(table->builder, "#define needs a name");
        return;
    }
    Macro *macro = g_new0(Macro, 1);
    bool has_params = count > 1 && token_is(&tokens[1], "(") && !tokens[1].follows_space;
    unsigned start = has_params ? read_params(table, macro, tokens, count) : 1;
    macro->body = g_array_append_vals(token_list_new(), tokens + start, count - start);
    g_hash_table_replace(table->macros, (char *)tokens[0].text, macro);
    if (start < count && (token_is(&tokens[start], "##") || token_is(&tokens[count - 1], "##")))
        build_error(table->builder, "## needs something on both sides");
}

static Macro *macro_named(const MacroTable *table, const Token *token)
{
    return token->kind == TOKEN_NAME && !token->never_expands
               ? g_hash_table_lookup(table->macros, token->text)
               : NULL;
}

static void charge(MacroTable *table, size_t tokens)
{
    table->work += tokens;
    if (table->work > MAX_WORK)
        build_error(table->builder, "the macros expand to too much text");
}

/* The tokens that are still to be read form a stack. Below the tokens of each expansion lies a
 * TOKEN_END with the macro's name, after which the macro may be expanded again. */
static void push_tokens(GArray *pending, const Token *tokens, unsigned count)
{
    for (unsigned i = count; i-- > 0;)
        g_array_append_val(pending, tokens[i]);
}

static Token *peek_token(const MacroTable *table, GArray *pending)
{
    for (; pending->len; pending->len--) {
        Token *top = token_at(pending, pending->len - 1);
        if (top->kind != TOKEN_END)
            return table->builder->error ? NULL : top;
        ((Macro *)g_hash_table_lookup(table->macros, top->text))->is_expanding = false;
    }
    return NULL;
}

static bool pop_token(const MacroTable *table, GArray *pending, Token *token)
{
    if (!peek_token(table, pending))
        return false;
    *token = *token_at(pending, --pending->len);
    const Macro *macro = macro_named(table, token);
    token->never_expands |= macro && macro->is_expanding;
    return true;
}

/* Returns a list of tokens for each argument. The opening parenthesis is next. */
static GPtrArray *take_arguments(MacroTable *table, GArray *pending, const Token *name,
                                 const Macro *macro)
{
    GPtrArray *arguments = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    GArray *argument = NULL;
    Token token;
    for (unsigned depth = 0; pop_token(table, pending, &token);) {
        depth -= token_is(&token, ")");
        if (argument && !depth) {
            bool is_empty = !macro->params->len && arguments->len == 1 && !argument->len;
            build_check_arity(table->builder, name->text, macro->params->len,
                              arguments->len - is_empty);
            return arguments;
        }
        if (!argument || (depth == 1 && token_is(&token, ",")))
            g_ptr_array_add(arguments, argument = token_list_new());
        else
            g_array_append_val(argument, token);
        depth += token_is(&token, "(");
        charge(table, 1);
    }
    build_error(table->builder, "the arguments of '%s' have no closing parenthesis", name->text);
    return arguments;
}

/* Joins the token at `right` to the one before it. */
static void paste(MacroTable *table, GArray *tokens, unsigned right)
{
    Token *left = token_at(tokens, right - 1);
    g_autofree char *text = g_strconcat(left->text, token_at(tokens, right)->text, NULL);
    g_autoptr(GArray) joined = token_list_new();
    charge(table, strlen(text));
    lex(text, left->line, table->strings, joined);
    if (joined->len != 1 || strlen(text) > MAX_PASTED) {
        build_error(table->builder, "## makes '%.80s', which is not one token", text);
        return;
    }
    *left = *token_at(joined, 0);
    g_array_remove_index(tokens, right);
}

static GArray *substitute(MacroTable *table, const Macro *macro, const GPtrArray *arguments)
{
    const GArray *body = macro->body;
    GArray *result = token_list_new();
    charge(table, body->len);
    unsigned chain_start = 0; /* where the operands of a run of ## begin in the result */
    for (unsigned i = 0; i < body->len && !table->builder->error; i++) {
        const Token *token = token_at(body, i);
        if (token_is(token, "##"))
            continue;
        bool follows_paste = i > 0 && token_is(token - 1, "##");
        bool is_pasted = follows_paste || (i + 1 < body->len && token_is(token + 1, "##"));
        unsigned start = result->len, param;
        if (!arguments ||
            !g_ptr_array_find_with_equal_func(macro->params, token->text, g_str_equal, &param)) {
            g_array_append_vals(result, token, 1);
        } else {
            const GArray *argument = arguments->pdata[param];
            if (is_pasted)
                g_array_append_vals(result, argument->data, argument->len);
            else
                macros_expand(table, (Token *)argument->data, argument->len, result);
            charge(table, argument->len);
        }
        if (!follows_paste)
            chain_start = start;
        else if (chain_start < start && start < result->len)
            paste(table, result, start);
    }
    return result;
}

static void expand_macro(MacroTable *table, GArray *pending, Token name, Macro *macro)
{
    table->builder->where.line = name.line;
    g_autoptr(GPtrArray) arguments =
        macro->params ? take_arguments(table, pending, &name, macro) : NULL;
    g_autoptr(GArray) result = substitute(table, macro, arguments);
    charge(table, result->len + 1);
    for (unsigned i = 0; i < result->len; i++) {
        token_at(result, i)->line = name.line;
        token_at(result, i)->follows_space |= i == 0 && name.follows_space;
    }
    name.kind = TOKEN_END;
    g_array_append_val(pending, name);
    push_tokens(pending, (Token *)result->data, result->len);
    macro->is_expanding = true;
}

void macros_expand(MacroTable *table, const Token *tokens, unsigned count, GArray *output)
{
    if (!g_hash_table_size(table->macros)) {
        g_array_append_vals(output, tokens, count);
        return;
    }
    if (++table->depth > MAX_DEPTH)
        build_error(table->builder, "macros are nested more than %d deep", MAX_DEPTH);
    g_autoptr(GArray) pending = g_array_sized_new(false, false, sizeof(Token), count + 1);
    push_tokens(pending, tokens, count);
    for (Token token; pop_token(table, pending, &token);) {
        Macro *macro = macro_named(table, &token);
        const Token *next = macro && macro->params ? peek_token(table, pending) : NULL;
        if (macro && (!macro->params || (next && token_is(next, "("))))
            expand_macro(table, pending, token, macro);
        else
            g_array_append_val(output, token);
        if (output->len > MAX_TOKENS)
            charge(table, MAX_WORK);
    }
    table->depth--;
}
