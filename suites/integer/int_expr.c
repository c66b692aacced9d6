#include "suites/integer/int_expr.h"

#include "base/value_text.h"

#include <glib.h>

unsigned int_expr_add(IntExpr *expr, IntExprNode node)
{
    g_assert(expr->count < INT_EXPR_MAX_NODES);
    expr->nodes[expr->count] = node;
    return expr->count++;
}

bool int_expr_evaluate(const IntExpr *expr, Dtype type, const ScalarArguments *arguments,
                       uint64_t *values)
{
    for (unsigned i = 0; i < expr->count; i++) {
        const IntExprNode *node = &expr->nodes[i];
        if (node->tested) {
            uint64_t operands[MAX_ARITY] = { 0 };
            for (unsigned k = 0; k < node->tested->op->arity; k++)
                operands[k] = values[node->operands[k]];
            if (!tested_operation_evaluate(node->tested, type, operands, &values[i]))
                return false;
        } else if (node->source != SOURCE_LOAD) {
            values[i] = node->source == SOURCE_ARGUMENT ? arguments->bits[node->bits] : node->bits;
        }
    }
    return true;
}

bool int_expr_evaluate_fallback(const IntExpr *expr, Dtype type, const ScalarArguments *arguments,
                                uint64_t *values)
{
    for (int load = 1; load >= 0; load--) {
        for (unsigned i = 0; i < expr->count; i++)
            values[i] = load;
        if (int_expr_evaluate(expr, type, arguments, values))
            return true;
    }
    return false;
}

static void describe(GString *text, const IntExpr *expr, unsigned at, Dtype type,
                     const uint64_t *values)
{
    static const char *const sources[] = { "load", "argument", "literal", "specialized" };
    const IntExprNode *node = &expr->nodes[at];
    if (!node->tested) {
        g_autofree char *value = value_format_decimal(type, values[at]);
        g_string_append_printf(text, "%s %s", sources[node->source], value);
        return;
    }
    g_string_append(text, node->tested->op->name);
    for (unsigned k = 0; k < node->tested->op->arity; k++) {
        g_string_append(text, k ? ", " : "(");
        describe(text, expr, node->operands[k], type, values);
    }
    g_string_append_c(text, ')');
}

char *int_expr_describe(const IntExpr *expr, Dtype type, const uint64_t *values)
{
    GString *text = g_string_new(NULL);
    describe(text, expr, expr->count - 1, type, values);
    return g_string_free(text, false);
}
