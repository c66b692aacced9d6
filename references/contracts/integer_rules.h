/* What a contract promises of an integer operation, and the verdict on one result. */
#pragma once

#include "base/operations.h"
#include "references/judge/explain.h"

typedef struct {
    bool is_defined;
    uint64_t result; /* the only one that is allowed, if it is defined */
    const char *clause;
} IntegerRule;

/* For the operation as the API's language has it on scalars of this type. */
IntegerRule integer_rule(const Contract *contract, const Operation *op, Dtype type,
                         const uint64_t *operands);

Explanation explain_integer(const Contract *contract, const Operation *op, Dtype type,
                            const uint64_t *operands, uint64_t got);
