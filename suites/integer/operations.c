#include "suites/integer/operations.h"

#include "kernel/kernel.h"

enum {
    NARROW = TYPES_INTEGER & ~(TYPES_INTEGER32 | TYPES_INTEGER64),
    WRAPS = FEATURE_BIT(FEATURE_WRAPPING_SHIFTS),
};

#define OP(name) &operations[OP_##name]

const TestedOperation tested_operations[] = {
    { OP(ADD) },
    { OP(SUB) },
    { OP(MUL) },
    { OP(DIV) },
    { OP(REM) },
    { OP(REM), .admits = HAZARD_NEGATIVE_REMAINDER, "negative",
      FEATURE_BIT(FEATURE_SIGNED_REMAINDER), TYPES_UNSIGNED },
    { OP(NEG) },
    { OP(ABS), .except = TYPES_UNSIGNED },
    { OP(ABS_DIFF) },
    { OP(MIN) },
    { OP(MAX) },
    { OP(NOT) },
    { OP(AND) },
    { OP(OR) },
    { OP(XOR) },
    { OP(SHL), { [1] = ROLE_COUNT } },
    { OP(SHL), { [1] = ROLE_ANY_COUNT }, HAZARD_LONG_SHIFT, "wrapping", WRAPS, NARROW },
    { OP(SHR), { [1] = ROLE_COUNT } },
    { OP(SHR), { [1] = ROLE_ANY_COUNT }, HAZARD_LONG_SHIFT, "wrapping", WRAPS, NARROW },
    { OP(ROTATE), { [1] = ROLE_COUNT } },
    { OP(ROTATE), { [1] = ROLE_ANY_COUNT }, .variant = "wrapping" },
    { OP(MUL_HI) },
    { OP(ADD_SAT) },
    { OP(SUB_SAT) },
    { OP(HADD) },
    { OP(RHADD) },
    { OP(CLZ) },
    { OP(CTZ) },
    { OP(POPCOUNT) },
    { OP(BIT_REVERSE) },
    { OP(BITFIELD_EXTRACT), { [1] = ROLE_EXTENT, ROLE_EXTENT } },
    { OP(BITFIELD_INSERT), { [2] = ROLE_EXTENT, ROLE_EXTENT } },
    { 0 },
};

const TestedOperation *tested_operation_find(const char *name)
{
    for (const TestedOperation *tested = tested_operations; tested->op; tested++) {
        if (strcmp(tested->op->name, name) == 0)
            return tested;
    }
    return NULL;
}

const TestedOperation *tested_operation_under(const Contract *contract,
                                              const TestedOperation *tested, Dtype type)
{
    static const TestedOperation abs_of_any = { OP(ABS), .admits = HAZARD_ABS_OF_LOWEST };
    const uint64_t lowest = dtype_limit(type, LIMIT_LOWEST);
    bool takes_lowest = tested->op == abs_of_any.op &&
                        integer_promise(contract, abs_of_any.op, type, &lowest).is_defined;
    return takes_lowest ? &abs_of_any : tested;
}

bool tested_operation_evaluate(const TestedOperation *tested, Dtype type, const uint64_t *operands,
                               uint64_t *result)
{
    /* Where a language leaves signed overflow undefined, its backend computes in an unsigned type.
     * The one language that leaves abs of the lowest value undefined promotes the narrow types. */
    unsigned admitted = tested->admits | HAZARD_SIGNED_OVERFLOW | HAZARD_SHIFT_OVERFLOW |
                        (dtype_in(type, NARROW) ? HAZARD_ABS_OF_LOWEST : 0);
    return !(operation_hazards(tested->op, type, operands) & ~admitted) &&
           operation_evaluate(tested->op, type, operands, result);
}
