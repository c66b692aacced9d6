#include "suites/user/formula.h"

#define WORD_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

typedef struct {
    CaseReader *reader;
    const YamlNode *node;
    UserFormula *formula;
    Dtype type;
    const char *at;
    const char *const *variables;
    const unsigned *arguments; /* within an expansion: the steps that its variables stand for */
    unsigned depth;
    unsigned *step_count; /* of the whole formula */
} FormulaParser;

const char *const array_function_names[ARRAY_FUNCTION_COUNT] = {
    "sum", "mean", "max", "min", "cumsum", "matmul", "transpose",
};

/* Some operations jump, or are defined only for doubles or to a fixed precision. They are expanded
 * into operations that enclosure.c can bound at any precision. */
static const char *const expansions[][2] = {
    { "acospi", "acos(a) / pi" },
    { "asinpi", "asin(a) / pi" },
    { "atanpi", "atan(a) / pi" },
    { "atan2pi", "atan2(a, b) / pi" },
    { "cospi", "sinpi(0.5 - fabs(remainder(a, 2)))" },
    { "sinpi", "sin(pi * copysign(fmin(fabs(remainder(a, 2)), 1 - fabs(remainder(a, 2))), "
               "remainder(a, 2)))" },
    { "tanpi", "sinpi(a) / cospi(a)" },
    { "ldexp", "a * exp2(trunc(b))" },
    { "half_powr", "powr(a, b)" },
    { "powr", "select(pow(fabs(a), b), nan, isnan(b * log(a)))" },
    { "rootn", "pow(fabs(a), 1 / b) * (b / b) * "
               "select(select(1, nan, a < 0), copysign(1, a), fmod(b, 2))" },
    { "isequal", "(a <= b) * (a >= b)" },
    { "isnotequal", "1 - (a == b)" },
    { "islessgreater", "(a < b) + (a > b)" },
    { "maxmag", "select(select(fmax(a, b), b, fabs(b) > fabs(a)), a, fabs(a) > fabs(b))" },
    { "minmag", "select(select(fmin(a, b), b, fabs(b) < fabs(a)), a, fabs(a) < fabs(b))" },
    { "modf", "copysign(select(a - trunc(a), 0, isinf(a)), a)" },
};

/* Operators that bind loosely come first. A symbol comes before any shorter one that it starts
 * with. */
static const struct {
    unsigned level;
    const char *symbol, *op;
} infixes[] = {
    { 0, "<=", "islessequal" }, { 0, ">=", "isgreaterequal" },
    { 0, "<", "isless" },       { 0, ">", "isgreater" },
    { 0, "==", "isequal" },     { 0, "!=", "isnotequal" },
    { 1, "+", "add" },          { 1, "-", "sub" },
    { 2, "*", "mul" },          { 2, "/", "div" },
};
enum { LEVEL_OF_SIGNS = 3 };

static unsigned parse_level(FormulaParser *parser, unsigned level);

static void step_clear(void *data)
{
    UserFormulaStep *step = data;
    g_free(step->number);
    for (unsigned k = 0; step->call && k < G_N_ELEMENTS(step->call->operands); k++)
        g_clear_pointer(&step->call->operands[k], user_formula_free);
    g_free(step->call);
}

/* Parses an expression into a formula of its own. */
static UserFormula *parse_formula(FormulaParser *parser)
{
    UserFormula *outer = parser->formula, *formula = g_new0(UserFormula, 1);
    formula->steps = g_array_new(false, false, sizeof(UserFormulaStep));
    g_array_set_clear_func(formula->steps, step_clear);
    parser->formula = formula;
    formula->result = parse_level(parser, 0);
    parser->formula = outer;
    return formula;
}

static unsigned add_step(FormulaParser *parser, UserFormulaStep step)
{
    GArray *steps = parser->formula->steps;
    if ((*parser->step_count)++ == CASE_MAX_FORMULA_STEPS)
        refuse(parser->reader, parser->node->line, "the formula passes the limit of %d steps",
               CASE_MAX_FORMULA_STEPS);
    g_array_append_val(steps, step);
    return steps->len - 1;
}

static unsigned add_number(FormulaParser *parser, const char *text, size_t length)
{
    return add_step(parser, (UserFormulaStep){ STEP_NUMBER, true, g_strndup(text, length) });
}

static unsigned add_call(FormulaParser *parser, const char *name,
                         const unsigned operands[MAX_OPERANDS])
{
    if (parser->reader->error)
        return 0;
    for (size_t i = 0; i < G_N_ELEMENTS(expansions); i++) {
        if (strcmp(name, expansions[i][0]) == 0) {
            FormulaParser inner = *parser;
            inner.at = expansions[i][1];
            inner.variables = (const char *const[]){ "a", "b", NULL };
            inner.arguments = operands;
            inner.depth = 0;
            return parse_level(&inner, 0);
        }
    }
    UserFormulaStep step = { STEP_CALL, true, .op = operation_find(name), .type = parser->type };
    for (unsigned k = 0; k < step.op->arity; k++) {
        step.operands[k] = operands[k];
        step.is_constant &= formula_step(parser->formula, operands[k])->is_constant;
    }
    return add_step(parser, step);
}

static bool take(FormulaParser *parser, const char *symbol)
{
    parser->at += strspn(parser->at, " \t\r\n");
    if (parser->reader->error || strncmp(parser->at, symbol, strlen(symbol)) != 0)
        return false;
    parser->at += strlen(symbol);
    return true;
}

static unsigned complain_of_syntax(FormulaParser *parser, const char *wanted)
{
    const char *hint = *parser->at == '^'   ? "; a power is ** or pow"
                       : *parser->at == '[' ? "; a name stands for one element, with no index"
                       : *parser->at == '@' ? "; a product of matrices is matmul(a, b)"
                       : *parser->at == '%' ? "; a remainder is fmod"
                       : *parser->at == '?' ? "; select(a, b, c) is b if c is not 0, else a"
                                            : "";
    if (*parser->at)
        refuse(parser->reader, parser->node->line, "the formula needs %s before '%.20s'%s", wanted,
               parser->at, hint);
    else
        refuse(parser->reader, parser->node->line, "the formula ends where it needs %s", wanted);
    return 0;
}

/* Whether the call that starts here has a second operand, rather than a keyword such as `axis=`. */
static bool has_second_operand(const char *at)
{
    for (int depth = 0; *at && depth >= 0; at++) {
        depth += (*at == '(') - (*at == ')');
        if (*at == ',' && depth == 0) {
            at += 1 + strspn(at + 1, WORD_CHARACTERS " \t\r\n");
            return at[0] != '=' || at[1] == '=';
        }
    }
    return false;
}

/* Formulas are often copied from NumPy, where a reduction keeps its axis only if asked to. */
static bool parse_keyword(FormulaParser *parser, ArrayCall *call)
{
    if (take(parser, "keepdims"))
        return take(parser, "=") && (take(parser, "True") || take(parser, "true"));
    if (call->has_axis || !take(parser, "axis") || !take(parser, "="))
        return false;
    char *end;
    gint64 axis = g_ascii_strtoll(parser->at, &end, 10);
    call->axis = (int)CLAMP(axis, INT_MIN, INT_MAX);
    call->has_axis = end != parser->at;
    parser->at = end;
    return call->has_axis;
}

static unsigned parse_array_call(FormulaParser *parser, ArrayFunction function)
{
    ArrayCall *call = g_memdup2(&(ArrayCall){ function }, sizeof(ArrayCall));
    unsigned step = add_step(parser, (UserFormulaStep){ STEP_ARRAY_CALL, .call = call });
    call->operands[0] = parse_formula(parser);
    if (function == ARRAY_MATMUL) {
        if (!take(parser, ","))
            return complain_of_syntax(parser, "a second matrix");
        call->operands[1] = parse_formula(parser);
    }
    while (function <= ARRAY_CUMSUM && take(parser, ",")) {
        if (!parse_keyword(parser, call))
            return refuse(parser->reader, parser->node->line,
                          "%s takes an array and one axis, which it keeps, as in %s(x, axis=-1)",
                          array_function_names[function], array_function_names[function]);
    }
    return take(parser, ")") ? step : complain_of_syntax(parser, "')'");
}

static unsigned parse_call(FormulaParser *parser, const char *name)
{
    for (ArrayFunction function = 0; function < ARRAY_FUNCTION_COUNT; function++) {
        if (strcmp(name, array_function_names[function]) == 0 &&
            !((function == ARRAY_MAX || function == ARRAY_MIN) && has_second_operand(parser->at)))
            return parse_array_call(parser, function);
    }
    const Operation *op = operation_find(name);
    if (!op || !operation_is_math(op)) {
        g_autofree const char **names =
            g_new0(const char *, OPERATION_COUNT + ARRAY_FUNCTION_COUNT + 1);
        memcpy(names, array_function_names, sizeof array_function_names);
        for (size_t i = 0, count = ARRAY_FUNCTION_COUNT; i < OPERATION_COUNT; i++) {
            if (operation_is_math(&operations[i]))
                names[count++] = operations[i].name;
        }
        return refuse_word(parser->reader, parser->node->line, "operator", name, names);
    }
    unsigned operands[MAX_OPERANDS] = { 0 }, count = 0;
    do
        operands[count++ % MAX_OPERANDS] = parse_level(parser, 0);
    while (take(parser, ","));
    if (!take(parser, ")"))
        return complain_of_syntax(parser, "')'");
    if (count != op->arity)
        refuse(parser->reader, parser->node->line, "%s takes %u operand%s, not %u", name, op->arity,
               op->arity == 1 ? "" : "s", count);
    return add_call(parser, name, operands);
}

static unsigned parse_name(FormulaParser *parser, const char *name)
{
    for (unsigned i = 0; parser->variables[i]; i++) {
        if (strcmp(name, parser->variables[i]) == 0)
            return parser->arguments
                       ? parser->arguments[i]
                       : add_step(parser, (UserFormulaStep){ STEP_VARIABLE, .variable = i });
    }
    if (strcmp(name, "pi") == 0)
        return add_step(parser, (UserFormulaStep){ STEP_PI, true });
    if (strcmp(name, "inf") == 0 || strcmp(name, "nan") == 0)
        return add_number(parser, name, strlen(name));
    g_autofree char *own = g_strjoinv(" ", (char **)parser->variables);
    g_autofree char *all = g_strstrip(g_strconcat(own, " pi inf nan", NULL));
    g_auto(GStrv) valid = g_strsplit(all, " ", -1);
    return refuse_word(parser->reader, parser->node->line, "name in the formula", name,
                       (const char *const *)valid);
}

static unsigned parse_operand(FormulaParser *parser)
{
    if (take(parser, "(")) {
        unsigned inner = parse_level(parser, 0);
        return take(parser, ")") ? inner : complain_of_syntax(parser, "')'");
    }
    const char *start = parser->at;
    if (g_ascii_isdigit(*start) || (*start == '.' && g_ascii_isdigit(start[1]))) {
        MPFR_DECL_INIT(ignored, MPFR_PREC_MIN);
        g_autofree char *head = g_strndup(start, CASE_MAX_NUMBER);
        char *end;
        mpfr_strtofr(ignored, head, &end, 0, MPFR_RNDN);
        parser->at += end - head;
        return add_number(parser, start, (size_t)(end - head));
    }
    parser->at += strspn(start, WORD_CHARACTERS);
    if (parser->at == start)
        return complain_of_syntax(parser, "a number, a name or '('");
    g_autofree char *name = g_strndup(start, (size_t)(parser->at - start));
    return take(parser, "(") ? parse_call(parser, name) : parse_name(parser, name);
}

/* As in Python, -x ** 2 is -(x ** 2), and powers group to the right. */
static unsigned parse_signed(FormulaParser *parser)
{
    if (parser->depth++ == CASE_MAX_FORMULA_DEPTH)
        return refuse(parser->reader, parser->node->line,
                      "the formula is nested deeper than the limit of %d", CASE_MAX_FORMULA_DEPTH);
    unsigned step;
    if (take(parser, "-")) {
        unsigned minus_one = add_number(parser, "-1", 2);
        step = add_call(parser, "mul", (unsigned[MAX_OPERANDS]){ minus_one, parse_signed(parser) });
    } else if (take(parser, "+")) {
        step = parse_signed(parser);
    } else {
        step = parse_operand(parser);
        if (take(parser, "**"))
            step = add_call(parser, "pow", (unsigned[MAX_OPERANDS]){ step, parse_signed(parser) });
    }
    parser->depth--;
    return step;
}

static const char *take_infix(FormulaParser *parser, unsigned level)
{
    for (size_t i = 0; i < G_N_ELEMENTS(infixes); i++) {
        if (infixes[i].level == level && take(parser, infixes[i].symbol))
            return infixes[i].op;
    }
    return NULL;
}

static unsigned parse_level(FormulaParser *parser, unsigned level)
{
    if (level == LEVEL_OF_SIGNS)
        return parse_signed(parser);
    unsigned left = parse_level(parser, level + 1);
    for (const char *op; (op = take_infix(parser, level));) {
        left =
            add_call(parser, op, (unsigned[MAX_OPERANDS]){ left, parse_level(parser, level + 1) });
        /* C and Python read a < b < c differently. */
        if (level == 0)
            break;
    }
    return left;
}

UserFormula *user_formula_read(CaseReader *reader, const YamlNode *node,
                               const char *const *variables, Dtype type)
{
    if (!node_is(reader, node, NODE_SCALAR, "'formula'"))
        return NULL;
    FormulaParser parser = {
        reader, node, NULL, type, node->text, variables, .step_count = &(unsigned){ 0 }
    };
    g_autoptr(UserFormula) formula = parse_formula(&parser);
    if (*parser.at)
        complain_of_syntax(&parser, "an operator or its end");
    return reader->error ? NULL : g_steal_pointer(&formula);
}

void user_formula_free(UserFormula *formula)
{
    g_array_unref(formula->steps);
    g_free(formula);
}

bool user_formula_uses(const UserFormula *formula, unsigned variable)
{
    for (unsigned i = 0; i < formula->steps->len; i++) {
        const UserFormulaStep *step = formula_step(formula, i);
        if (step->kind == STEP_VARIABLE && step->variable == variable)
            return true;
    }
    return false;
}

bool user_formula_names(const UserFormula *formula, unsigned variable)
{
    for (unsigned i = 0; i < formula->steps->len; i++) {
        const ArrayCall *call = formula_step(formula, i)->call;
        for (unsigned k = 0; call && k < G_N_ELEMENTS(call->operands); k++) {
            if (call->operands[k] && user_formula_names(call->operands[k], variable))
                return true;
        }
    }
    return user_formula_uses(formula, variable);
}
