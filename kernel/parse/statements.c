#include "kernel/parse/statements.h"

#include "kernel/constant.h"
#include "kernel/parse/expressions.h"
#include "kernel/walk.h"

enum { MAX_FUNCTIONS = 256, MAX_CASES = 4096 };

/* The rules below append statements to a list. */
typedef struct {
    Stmt *first, *last;
    bool takes_functions;
} StmtList;

static void parse_statement(KernelParser *parser, StmtList *list);

static Stmt *append(KernelParser *parser, StmtList *list, StmtKind kind, Expr *expr)
{
    Stmt *stmt = build_statement(&parser->builder, kind, expr);
    *(list->last ? &list->last->next : &list->first) = stmt;
    return list->last = stmt;
}

static void parse_block(KernelParser *parser, StmtList *list)
{
    parser_expect(parser, "{");
    while (parser_continues(parser, "}"))
        parse_statement(parser, list);
}

/* A block, or one statement with any #pragma lines before it. */
static Stmt *parse_scope(KernelParser *parser)
{
    StmtList list = { 0 };
    parser_open_scope(parser);
    while (parser_peek(parser, 0)->kind == TOKEN_PRAGMA)
        parse_statement(parser, &list);
    (parser_sees(parser, "{") ? parse_block : parse_statement)(parser, &list);
    parser_close_scope(parser);
    return list.first;
}

static Stmt *parse_loop_body(KernelParser *parser)
{
    bool could_break = parser->can_break, could_continue = parser->can_continue;
    parser->can_break = parser->can_continue = true;
    Stmt *body = parse_scope(parser);
    parser->can_break = could_break;
    parser->can_continue = could_continue;
    return body;
}

static Expr *parse_condition(KernelParser *parser)
{
    parser_expect(parser, "(");
    Expr *condition = build_implicit_cast(&parser->builder, BOOL_TYPE, parse_expression(parser));
    parser_expect(parser, ")");
    return condition;
}

static void parse_function_params(KernelParser *parser, Function *function)
{
    g_autoptr(GPtrArray) params = g_ptr_array_new();
    if (parser_sees(parser, "void") && token_is(parser_peek(parser, 1), ")"))
        parser_take(parser);
    while (parser_next_item(parser, ")", params->len)) {
        bool is_const = parser_accept(parser, "const");
        Type type = parse_type(parser);
        const char *name = parser_expect_name(parser);
        Variable *param = build_variable(&parser->builder, VARIABLE_FUNCTION_PARAM, name,
                                         parse_known_lengths(parser, type));
        param->is_const = is_const;
        param->param = params->len;
        parser_declare(parser, NAME_VARIABLE, name)->variable = param;
        g_ptr_array_add(params, param);
    }
    function->params =
        tree_duplicate(parser->builder.tree, params->pdata, params->len * sizeof(Variable *));
    function->param_count = params->len;
}

/* The opening parenthesis is taken. */
static void parse_function(KernelParser *parser, Type result, const char *text)
{
    TreeBuilder *builder = &parser->builder;
    Function *function = tree_allocate(builder->tree, sizeof *function);
    *function = (Function){ tree_string(builder->tree, text), builder->where, result };
    Name *name = parser_declare(parser, NAME_FUNCTION, text);
    name->function = function;

    parser_open_scope(parser);
    parser->function = function;
    parser->function_depth = parser->depth;
    parser->can_break = parser->can_continue = false;
    parse_function_params(parser, function);
    name->is_being_defined = true;
    StmtList body = { 0 };
    parse_block(parser, &body);
    name->is_being_defined = false;
    function->body = body.first;
    parser->function = NULL;
    parser_close_scope(parser);
    if (result.kind != TYPE_VOID && statements_may_finish(function->body))
        build_error(builder, "'%s' can reach its end without returning a value", text);

    Function **link = &builder->tree->functions;
    for (unsigned others = 1; *link; link = &(*link)->next, others++) {
        if (others == MAX_FUNCTIONS)
            build_error(builder, "there are more than %d functions", MAX_FUNCTIONS);
    }
    *link = function;
}

static void count_variables(Expr **link, void *data)
{
    *(unsigned *)data += (*link)->kind == EXPR_VARIABLE;
}

/* True for a small expression that means the same wherever it stands. */
static bool is_self_contained(Expr *expr)
{
    unsigned variables = 0;
    walk_expr(&expr, &(TreeVisitor){ count_variables, .data = &variables });
    return !variables && expr->height <= 4 && expr->type.kind != TYPE_ARRAY &&
           !expr_has_effects(expr);
}

static void parse_variable(KernelParser *parser, StmtList *list, const char *text, Type type,
                           bool is_const)
{
    TreeBuilder *builder = &parser->builder;
    Stmt *stmt = append(parser, list, STMT_DECLARATION, NULL);
    type = parse_lengths(parser, type);
    if (parser_accept(parser, "="))
        type = (stmt->expr = parse_initializer(parser, type))->type;
    else if (is_const || (type.kind == TYPE_ARRAY && !type.length))
        build_error(builder, "'%s' needs an initial value", text);

    Variable *variable = stmt->variable = build_variable(builder, VARIABLE_LOCAL, text, type);
    Name *name = parser_declare(parser, NAME_VARIABLE, text);
    name->variable = variable;
    variable->is_const = is_const;
    if (is_const && stmt->expr) {
        variable->is_known = expr_constant(stmt->expr, &variable->bits);
        name->value = is_self_contained(stmt->expr) ? stmt->expr : NULL;
    }
}

static void parse_declaration(KernelParser *parser, StmtList *list)
{
    bool is_typedef = parser_accept(parser, "typedef"), is_const = parser_accept(parser, "const");
    Type type = parse_type(parser);
    is_const |= parser_accept(parser, "const");
    if (type.kind == TYPE_STRUCT && parser_accept(parser, ";"))
        return;
    do {
        if (parser_sees(parser, "*"))
            build_error(&parser->builder, "a kernel cannot have pointers");
        const char *name = parser_expect_name(parser);
        if (is_typedef) {
            Type named = parse_known_lengths(parser, type);
            parser_declare(parser, NAME_TYPE, name)->type = named;
        } else if (parser_accept(parser, "(")) {
            if (!list->takes_functions)
                build_error(&parser->builder, "a function cannot be defined inside a block");
            parse_function(parser, type, name);
            return;
        } else {
            parse_variable(parser, list, name, type, is_const);
        }
    } while (parser_accept(parser, ","));
    parser_expect(parser, ";");
}

static void parse_simple_statement(KernelParser *parser, StmtList *list)
{
    const Token *first = parser_peek(parser, 0), *second = parser_peek(parser, 1);
    if (parser_accept(parser, ";"))
        return;
    if (second->kind == TOKEN_NAME || (parser_sees_type(parser) && !token_is(second, "("))) {
        if (first->kind == TOKEN_NAME && !token_is(first, "const") && !token_is(first, "typedef") &&
            !parser_find(parser, first) && !parser_sees_type(parser)) {
            parser_take(parser);
            build_error(&parser->builder, "unknown type '%.80s'", first->text);
        }
        if (parser_sees(parser, "const") || parser_sees(parser, "typedef") ||
            parser_sees_type(parser)) {
            parse_declaration(parser, list);
            return;
        }
    }
    Stmt *stmt = append(parser, list, STMT_EXPRESSION, NULL);
    stmt->where.line = first->line;
    stmt->expr = build_value(&parser->builder, parse_expression(parser));
    parser_expect(parser, ";");
}

static void parse_if(KernelParser *parser, Stmt *stmt)
{
    stmt->expr = parse_condition(parser);
    stmt->body = parse_scope(parser);
    if (parser_accept(parser, "else"))
        stmt->otherwise = parse_scope(parser);
}

static void parse_for(KernelParser *parser, Stmt *stmt)
{
    StmtList init = { 0 };
    parser_expect(parser, "(");
    parser_open_scope(parser);
    parse_simple_statement(parser, &init);
    stmt->init = init.first;
    if (!parser_sees(parser, ";"))
        stmt->expr = build_implicit_cast(&parser->builder, BOOL_TYPE, parse_expression(parser));
    parser_expect(parser, ";");
    if (!parser_sees(parser, ")"))
        stmt->step = build_value(&parser->builder, parse_expression(parser));
    parser_expect(parser, ")");
    stmt->body = parse_loop_body(parser);
    parser_close_scope(parser);
}

static void parse_while(KernelParser *parser, Stmt *stmt)
{
    stmt->expr = parse_condition(parser);
    stmt->body = parse_loop_body(parser);
}

static void parse_do(KernelParser *parser, Stmt *stmt)
{
    stmt->body = parse_loop_body(parser);
    parser_expect(parser, "while");
    stmt->expr = parse_condition(parser);
    parser_expect(parser, ";");
}

/* Returns NULL for `default`. */
static Expr *parse_label(KernelParser *parser, Type type, const Stmt *earlier)
{
    TreeBuilder *builder = &parser->builder;
    Expr *label = NULL;
    if (!parser_accept(parser, "default")) {
        parser_expect(parser, "case");
        uint64_t bits = parse_constant(parser, type, "a case");
        label = dtype_width(type.dtype) == 32 && bits <= INT32_MAX
                    ? build_integer(builder, type.dtype, (uint32_t)bits)
                    : build_literal(builder, type.dtype, bits);
    }
    for (unsigned count = 1; earlier; earlier = earlier->next, count++) {
        if (label ? earlier->expr && earlier->expr->bits == label->bits : !earlier->expr)
            build_error(builder, "the switch has this case already, on line %u",
                        earlier->where.line);
        if (count == MAX_CASES)
            build_error(builder, "the switch has more than %d cases", MAX_CASES);
    }
    parser_expect(parser, ":");
    return label;
}

static bool sees_label(const KernelParser *parser)
{
    return (parser_sees(parser, "case") && !token_is(parser_peek(parser, 1), "[")) ||
           (parser_sees(parser, "default") && token_is(parser_peek(parser, 1), ":"));
}

/* The variables that one case declares and a later case uses. */
typedef struct {
    GHashTable *variables;
    unsigned switch_start, case_start; /* the ids of the first variable in each */
} SharedByCases;

static void note_earlier_variable(Expr **link, void *data)
{
    SharedByCases *shared = data;
    Variable *variable = (*link)->kind == EXPR_VARIABLE ? (*link)->variable : NULL;
    if (variable && variable->id >= shared->switch_start && variable->id < shared->case_start)
        g_hash_table_add(shared->variables, variable);
}

/* In the tree each case is a scope, so such variables move to a new block around the switch. */
static void hoist_declarations(KernelParser *parser, Stmt *stmt, GHashTable *variables)
{
    TreeBuilder *builder = &parser->builder;
    StmtList block = { 0 };
    for (Stmt *branch = stmt->body; branch; branch = branch->next) {
        for (Stmt **link = &branch->body, *inner; (inner = *link);) {
            if (g_hash_table_contains(variables, inner->variable)) {
                Variable *variable = g_steal_pointer(&inner->variable);
                variable->is_const = false;
                append(parser, &block, STMT_DECLARATION, NULL)->variable = variable;
                if (!inner->expr) {
                    *link = inner->next;
                    continue;
                }
                inner->kind = STMT_EXPRESSION;
                inner->expr =
                    build_assign(builder, build_reference(builder, variable), inner->expr);
            }
            link = &inner->next;
        }
    }
    *append(parser, &block, STMT_SWITCH, NULL) = *stmt;
    *stmt = (Stmt){ STMT_BLOCK, stmt->where, .body = block.first };
}

static void parse_cases(KernelParser *parser, Stmt *stmt)
{
    const Tree *tree = parser->builder.tree;
    g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
    SharedByCases shared = { variables, tree->variable_count };
    StmtList cases = { 0 };
    parser_open_scope(parser);
    while (parser_continues(parser, "}")) {
        Expr *label = parse_label(parser, stmt->expr->type, cases.first);
        Stmt *branch = append(parser, &cases, STMT_CASE, label);
        StmtList body = { 0 };
        shared.case_start = tree->variable_count;
        while (!sees_label(parser) && !parser_sees(parser, "}") &&
               parser_peek(parser, 0)->kind != TOKEN_END)
            parse_statement(parser, &body);
        branch->body = body.first;
        walk_statements(&branch->body, &(TreeVisitor){ note_earlier_variable, .data = &shared });
    }
    parser_close_scope(parser);
    stmt->body = cases.first;
    if (g_hash_table_size(variables))
        hoist_declarations(parser, stmt, variables);
}

static void parse_switch(KernelParser *parser, Stmt *stmt)
{
    parser_expect(parser, "(");
    stmt->expr = parse_expression(parser);
    Type type = stmt->expr->type;
    if (!type_is_scalar(type) || !type_is_integer(type))
        build_error(&parser->builder, "a switch needs an integer, not %s", type_spelling(type));
    parser_expect(parser, ")");
    parser_expect(parser, "{");

    bool could_break = parser->can_break;
    parser->can_break = true;
    parse_cases(parser, stmt);
    parser->can_break = could_break;
}

static void parse_jump(KernelParser *parser, Stmt *stmt)
{
    if (stmt->kind == STMT_BREAK && !parser->can_break)
        build_error(&parser->builder, "'break' is not inside a loop or a switch");
    if (stmt->kind == STMT_CONTINUE && !parser->can_continue)
        build_error(&parser->builder, "'continue' is not inside a loop");
    parser_expect(parser, ";");
}

static void parse_return(KernelParser *parser, Stmt *stmt)
{
    Type result = parser->function ? parser->function->result : VOID_TYPE;
    if (result.kind != TYPE_VOID)
        stmt->expr = parse_initializer(parser, result);
    else if (!parser_sees(parser, ";"))
        build_error(&parser->builder, "%s returns no value",
                    parser->function ? "a void function" : "a kernel");
    parser_expect(parser, ";");
}

static void parse_static_assert(KernelParser *parser, Stmt *stmt)
{
    stmt->expr = parse_condition(parser);
    parser_expect(parser, ";");
}

bool parse_static_condition(KernelParser *parser)
{
    parser_expect(parser, "if");
    parser_expect(parser, "(");
    bool holds = parse_constant(parser, BOOL_TYPE, "the condition of a 'static if'");
    parser_expect(parser, ")");
    return holds;
}

/* The branch that is taken joins the list. The others are skipped, and are not checked. */
static void parse_static_if(KernelParser *parser, StmtList *list)
{
    bool is_decided = false, has_condition;
    do {
        has_condition = parser_accept(parser, "static");
        if (!is_decided && (!has_condition || parse_static_condition(parser))) {
            parse_block(parser, list);
            is_decided = true;
        } else {
            if (is_decided && has_condition)
                parser_skip_to(parser, "{");
            parser_expect(parser, "{");
            parser_skip_to(parser, "}");
            parser_expect(parser, "}");
        }
    } while (has_condition && parser_accept(parser, "else"));
}

static const struct {
    const char *keyword;
    StmtKind kind;
    void (*parse)(KernelParser *parser, Stmt *stmt);
} keyword_statements[] = {
    { "if", STMT_IF, parse_if },
    { "for", STMT_FOR, parse_for },
    { "while", STMT_WHILE, parse_while },
    { "do", STMT_DO, parse_do },
    { "switch", STMT_SWITCH, parse_switch },
    { "break", STMT_BREAK, parse_jump },
    { "continue", STMT_CONTINUE, parse_jump },
    { "return", STMT_RETURN, parse_return },
    { "static_assert", STMT_STATIC_ASSERT, parse_static_assert },
};

static void parse_statement(KernelParser *parser, StmtList *list)
{
    const Token *token = parser_peek(parser, 0);
    size_t i = 0;
    /* A case file may give an array the name of a keyword. */
    bool is_indexed = token_is(parser_peek(parser, 1), "[");
    while (i < G_N_ELEMENTS(keyword_statements) &&
           (is_indexed || !parser_accept(parser, keyword_statements[i].keyword)))
        i++;

    parser_descend(parser);
    if (i < G_N_ELEMENTS(keyword_statements)) {
        keyword_statements[i].parse(parser, append(parser, list, keyword_statements[i].kind, NULL));
    } else if (token->kind == TOKEN_PRAGMA) {
        parser_take(parser);
        append(parser, list, STMT_PRAGMA, NULL)->text =
            tree_string(parser->builder.tree, token->text);
    } else if (parser_sees(parser, "{")) {
        Stmt *block = append(parser, list, STMT_BLOCK, NULL);
        block->body = parse_scope(parser);
    } else if (parser_sees(parser, "static") && token_is(parser_peek(parser, 1), "if")) {
        parse_static_if(parser, list);
    } else if (sees_label(parser) || (parser_sees(parser, "else") && !is_indexed)) {
        parser_expected(parser, "a statement");
    } else {
        parse_simple_statement(parser, list);
    }
    parser_ascend(parser);
}

void parse_definition(KernelParser *parser)
{
    StmtList list = { .takes_functions = true };
    parse_declaration(parser, &list);
    if (list.first && !list.first->variable->is_const)
        build_error(&parser->builder, "a variable at file level must be const");
}

Stmt *parse_kernel_body(KernelParser *parser)
{
    StmtList list = { .takes_functions = true };
    parser_open_scope(parser);
    while (parser_peek(parser, 0)->kind != TOKEN_END && !parser_sees(parser, "}"))
        parse_statement(parser, &list);
    parser_close_scope(parser);
    return list.first;
}
