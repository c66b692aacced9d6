#include "suites/integer/generate.h"

#include "suites/integer/operands.h"

enum { EXPRESSIONS = 24 };

/* These are in postfix notation. x and y are loads, `top` has only its top bit set, and `last` is
 * the number of that bit. */
static const char *const idioms[] = {
    "x 4 div neg",        "x neg 4 div",      "x -4 div neg",        "x 3 div 5 div",
    "x 6 mul 3 div",      "x 7 div 7 mul",    "x 12 mul 4 rem",      "x x y div y mul sub",
    "top last shr x add", "x last shr neg",   "x last shl last shr", "x 3 shl 3 shr",
    "x 3 shr 3 shl",      "x 5 shr last shr", "x 5 shl last shl",    "x 1 add x max",
    "x neg x max",        "x x mul 2 div",    "x y add 1 shr",       "x y sub neg",
    "x not 1 add",        "x x 1 sub and",
};

/* Every API has these in every width. */
static const OperationId common[] = {
    OP_ADD, OP_SUB, OP_MUL, OP_DIV, OP_REM, OP_NEG, OP_NOT,
    OP_AND, OP_OR,  OP_XOR, OP_SHL, OP_SHR, OP_MIN, OP_MAX,
};

/* `from_source` has a bit for each operand that comes from `source`. */
static void offer_operation(ExprKernel *spec, const TestedOperation *tested, unsigned from_source,
                            OperandSource source, const ScalarArguments *constants)
{
    IntExpr expr = { 0 };
    IntExprNode result = { tested };
    for (unsigned k = 0; k < tested->op->arity; k++) {
        IntExprNode leaf = { .source = from_source >> k & 1 ? source : SOURCE_LOAD,
                             .role = tested->roles[k],
                             .bits = source == SOURCE_ARGUMENT ? k : constants->bits[k] };
        result.operands[k] = int_expr_add(&expr, leaf);
    }
    int_expr_add(&expr, result);
    expr_kernel_offer(spec, &expr);
}

static ScalarArguments constants_for(const TestedOperation *tested, Dtype type, unsigned index)
{
    ScalarArguments constants = { 0 };
    for (unsigned k = 0, extents = 0; k < tested->op->arity; k++) {
        OperandRole role = tested->roles[k];
        unsigned position = role == ROLE_EXTENT ? extents++ : k;
        constants.bits[k] = operand_constant(type, role, position, index);
    }
    return constants;
}

/* Each constant is paired with three first operands, so that it is still tested if one pair is
 * undefined. */
static void add_argument_launches(ExprKernel *spec, const TestedOperation *tested)
{
    for (unsigned i = 0; i < OPERAND_CONSTANTS; i++) {
        for (unsigned step = 0; step < (tested->op->arity > 1 ? 3 : 1); step++) {
            ScalarArguments arguments = constants_for(tested, spec->type, i);
            arguments.bits[0] = operand_constant(spec->type, ROLE_VALUE, step, i);
            uint64_t unused;
            if (tested_operation_evaluate(tested, spec->type, arguments.bits, &unused))
                g_array_append_val(spec->launches, arguments);
        }
    }
}

void generate_operation(ExprKernel *spec, const TestedOperation *tested, OperandSource source)
{
    /* These are masks of all the operands, and of the first half of them. */
    unsigned all = (1U << tested->op->arity) - 1, head = (1U << tested->op->arity / 2) - 1;
    const ScalarArguments none = { 0 };
    if (source == SOURCE_ARGUMENT)
        add_argument_launches(spec, tested);
    else
        g_array_append_val(spec->launches, none);

    if (source <= SOURCE_ARGUMENT)
        offer_operation(spec, tested, all, source, &none);
    unsigned rounds = source == SOURCE_LOAD ? 0 : source == SOURCE_ARGUMENT ? 1 : OPERAND_CONSTANTS;
    for (unsigned i = 0; head && i < rounds; i++) {
        ScalarArguments constants = constants_for(tested, spec->type, i);
        offer_operation(spec, tested, head, source, &constants);
        offer_operation(spec, tested, all & ~head, source, &constants);
    }
}

static uint64_t constant_named(const char *word, Dtype type)
{
    if (strcmp(word, "top") == 0)
        return dtype_sign_bit(type);
    if (strcmp(word, "last") == 0)
        return dtype_width(type) - 1;
    return (uint64_t)g_ascii_strtoll(word, NULL, 10) & dtype_mask(type);
}

static IntExpr parse(const char *postfix, Dtype type, OperandSource source)
{
    IntExpr expr = { 0 };
    unsigned stack[INT_EXPR_MAX_NODES] = { 0 }, depth = 0;
    int loads[2] = { -1, -1 };
    g_auto(GStrv) words = g_strsplit(postfix, " ", -1);
    for (char **word = words; *word; word++) {
        IntExprNode node = { tested_operation_find(operation_find(*word)) };
        if (node.tested) {
            depth -= node.tested->op->arity;
            memcpy(node.operands, stack + depth, node.tested->op->arity * sizeof *stack);
            stack[depth++] = int_expr_add(&expr, node);
        } else if (**word == 'x' || **word == 'y') {
            int *load = &loads[**word == 'y'];
            if (*load < 0)
                *load = (int)int_expr_add(&expr, node);
            stack[depth++] = *load;
        } else {
            node = (IntExprNode){ .source = source, .bits = constant_named(*word, type) };
            stack[depth++] = int_expr_add(&expr, node);
        }
    }
    return expr;
}

void generate_idioms(ExprKernel *spec, OperandSource source)
{
    g_array_append_vals(spec->launches, &(ScalarArguments){ 0 }, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(idioms); i++) {
        IntExpr expr = parse(idioms[i], spec->type, source);
        expr_kernel_offer(spec, &expr);
    }
}

/* Returns a new leaf, or sometimes an earlier node. Only the last scalar argument is small enough
 * to be a shift count. */
static unsigned random_operand(IntExpr *expr, Dtype type, OperandRole role, OperandSource last,
                               Random *random)
{
    if (role == ROLE_VALUE && random_below(random, 5) == 0)
        return random_below(random, expr->count);
    IntExprNode leaf = { .source = (OperandSource)random_below(random, last + 1), .role = role };
    if (leaf.source == SOURCE_ARGUMENT)
        leaf.bits =
            role == ROLE_COUNT ? SCALAR_ARGUMENTS - 1 : random_below(random, SCALAR_ARGUMENTS);
    else if (random_below(random, 4) == 0)
        leaf.bits = operand_random(type, role, random);
    else
        leaf.bits = operand_constant(type, role, 0, random_below(random, OPERAND_CONSTANTS));
    return int_expr_add(expr, leaf);
}

/* The chain starts from a load, so that the compiler cannot fold any step to a constant. */
static IntExpr random_expr(Dtype type, OperandSource last, Random *random)
{
    IntExpr expr = { 0 };
    unsigned chain = int_expr_add(&expr, (IntExprNode){ .source = SOURCE_LOAD });
    for (uint64_t steps = 2 + random_below(random, 3); steps > 0; steps--) {
        const TestedOperation *tested =
            tested_operation_find(&operations[common[random_below(random, G_N_ELEMENTS(common))]]);
        IntExprNode node = { tested, { chain, chain } };
        if (tested->op->arity == 2) {
            OperandRole role = tested->roles[1];
            unsigned side = role == ROLE_COUNT || random_below(random, 4) > 0;
            node.operands[side] = random_operand(&expr, type, role, last, random);
        }
        chain = int_expr_add(&expr, node);
    }
    return expr;
}

void generate_expressions(ExprKernel *spec, OperandSource last, Random random)
{
    ScalarArguments arguments;
    for (unsigned k = 0; k < SCALAR_ARGUMENTS; k++)
        arguments.bits[k] =
            operand_random(spec->type, k + 1 < SCALAR_ARGUMENTS ? ROLE_VALUE : ROLE_COUNT, &random);
    g_array_append_val(spec->launches, arguments);
    while (spec->exprs->len < EXPRESSIONS) {
        IntExpr expr = random_expr(spec->type, last, &random);
        expr_kernel_offer(spec, &expr);
    }
}
