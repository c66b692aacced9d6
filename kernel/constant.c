#include "kernel/constant.h"

/* An integer is extended by its sign. A condition is 0 or 1. */
static uint64_t extended(Type type, uint64_t bits)
{
    return type.kind == TYPE_BOOL ? bits : (uint64_t)dtype_extend(type.dtype, bits);
}

static bool compare(BinaryOperator op, Type type, const uint64_t *operands)
{
    bool is_signed = type.kind == TYPE_NUMBER && dtype_in(type.dtype, TYPES_SIGNED);
    uint64_t bias = is_signed ? dtype_sign_bit(type.dtype) : 0;
    uint64_t left = operands[0] ^ bias, right = operands[1] ^ bias;
    if (left == right)
        return op == BINARY_EQUAL || op == BINARY_LESS_EQUAL || op == BINARY_GREATER_EQUAL;
    if (left < right)
        return op == BINARY_NOT_EQUAL || op == BINARY_LESS || op == BINARY_LESS_EQUAL;
    return op == BINARY_NOT_EQUAL || op == BINARY_GREATER || op == BINARY_GREATER_EQUAL;
}

static bool evaluate_binary(const Expr *expr, uint64_t left, uint64_t *bits)
{
    BinaryOperator op = expr->binary;
    uint64_t operands[2] = { left };
    if (op == BINARY_LOGICAL_AND || op == BINARY_LOGICAL_OR) {
        *bits = left;
        return left == (op == BINARY_LOGICAL_OR) || expr_constant(expr->operands[1], bits);
    }
    if (!expr_constant(expr->operands[1], &operands[1]))
        return false;
    if (binary_is_comparison(op)) {
        *bits = compare(op, expr->operands[0]->type, operands);
        return true;
    }
    operands[1] &= dtype_mask(expr->type.dtype);
    return operation_evaluate(&operations[binary_operators[op].operation], expr->type.dtype,
                              operands, bits);
}

static bool evaluate_operation(const Expr *expr, uint64_t first, uint64_t *bits)
{
    uint64_t operands[MAX_ARITY] = { first };
    for (unsigned i = 1; i < expr->operand_count; i++) {
        if (!expr_constant(expr->operands[i], &operands[i]))
            return false;
    }
    return operation_evaluate(expr->operation.op, expr->operation.dtype, operands, bits);
}

bool expr_constant(const Expr *expr, uint64_t *bits)
{
    Type type = expr->type;
    uint64_t first = 0;
    if ((type.kind != TYPE_BOOL && !(type_is_scalar(type) && type_is_integer(type))) ||
        (expr->operand_count && !expr_constant(expr->operands[0], &first)))
        return false;
    switch (expr->kind) {
    case EXPR_LITERAL:
    case EXPR_THREAD_ID:
        *bits = expr->bits;
        return expr->kind == EXPR_LITERAL || expr->thread_id == THREAD_GROUP_SIZE;
    case EXPR_VARIABLE:
        *bits = expr->variable->bits;
        return expr->variable->is_known;
    case EXPR_CAST:
        first = extended(expr->operands[0]->type, first);
        *bits = type.kind == TYPE_BOOL ? first != 0 : first & dtype_mask(type.dtype);
        return true;
    case EXPR_UNARY:
        if (expr->unary == UNARY_NOT)
            *bits = !first;
        else
            *bits = (expr->unary == UNARY_NEGATE ? -first : ~first) & dtype_mask(type.dtype);
        return true;
    case EXPR_BINARY:
        return evaluate_binary(expr, first, bits);
    case EXPR_CONDITIONAL:
        return expr_constant(expr->operands[first ? 1 : 2], bits);
    case EXPR_OPERATION:
        return evaluate_operation(expr, first, bits);
    default:
        return false;
    }
}

bool statements_may_finish(const Stmt *stmt)
{
    for (; stmt; stmt = stmt->next) {
        uint64_t holds = 1;
        bool is_loop = stmt->kind == STMT_FOR || stmt->kind == STMT_WHILE || stmt->kind == STMT_DO;
        if (stmt->kind == STMT_RETURN || stmt->kind == STMT_SWITCH ||
            (is_loop && (!stmt->expr || expr_constant(stmt->expr, &holds)) && holds) ||
            ((stmt->kind == STMT_BLOCK || stmt->kind == STMT_DO) &&
             !statements_may_finish(stmt->body)) ||
            (stmt->kind == STMT_IF && !statements_may_finish(stmt->body) &&
             !statements_may_finish(stmt->otherwise)))
            return false;
    }
    return true;
}
