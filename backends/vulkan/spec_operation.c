#include "backends/vulkan/spec_operation.h"

#include <glib.h>
#include <spirv/unified1/spirv.h>

static bool divide(uint32_t operation, int64_t a, int64_t b, uint32_t *value)
{
    if (!b)
        return false;
    bool is_quotient = operation == SpvOpUDiv || operation == SpvOpSDiv;
    int64_t result = is_quotient ? a / b : a % b;
    /* OpSMod takes the divisor's sign. */
    if (operation == SpvOpSMod && result && (result < 0) != (b < 0))
        result += b;
    *value = (uint32_t)result;
    return true;
}

bool spec_operation(uint32_t operation, uint32_t a, uint32_t b, uint32_t c, uint32_t *value)
{
    int32_t p = (int32_t)a, q = (int32_t)b;
    const uint32_t results[][2] = {
        { SpvOpSNegate, -a },
        { SpvOpNot, ~a },
        { SpvOpIAdd, a + b },
        { SpvOpISub, a - b },
        { SpvOpIMul, a * b },
        { SpvOpShiftRightLogical, a >> b % 32 },
        { SpvOpShiftRightArithmetic, (uint32_t)(p >> b % 32) },
        { SpvOpShiftLeftLogical, a << b % 32 },
        { SpvOpBitwiseOr, a | b },
        { SpvOpBitwiseXor, a ^ b },
        { SpvOpBitwiseAnd, a & b },
        { SpvOpLogicalOr, a || b },
        { SpvOpLogicalAnd, a && b },
        { SpvOpLogicalNot, !a },
        { SpvOpLogicalEqual, a == b },
        { SpvOpLogicalNotEqual, a != b },
        { SpvOpSelect, a ? b : c },
        { SpvOpIEqual, a == b },
        { SpvOpINotEqual, a != b },
        { SpvOpULessThan, a < b },
        { SpvOpSLessThan, p < q },
        { SpvOpUGreaterThan, a > b },
        { SpvOpSGreaterThan, p > q },
        { SpvOpULessThanEqual, a <= b },
        { SpvOpSLessThanEqual, p <= q },
        { SpvOpUGreaterThanEqual, a >= b },
        { SpvOpSGreaterThanEqual, p >= q },
    };
    if (operation == SpvOpUDiv || operation == SpvOpUMod)
        return divide(operation, a, b, value);
    if (operation == SpvOpSDiv || operation == SpvOpSRem || operation == SpvOpSMod)
        return divide(operation, p, q, value);
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++) {
        *value = results[i][1];
        if (results[i][0] == operation)
            return true;
    }
    return false;
}
