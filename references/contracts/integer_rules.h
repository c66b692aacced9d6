/* What each API promises of integer operators, and the verdict on one result. */
#pragma once

#include "base/operations.h"
#include "references/judge/explain.h"

typedef struct {
    bool is_defined;
    uint64_t result; /* the only one that is allowed, if it is defined */
    const char *clause;
} IntegerPromise;

/* For the operator as the API's language has it on scalars of this type. */
IntegerPromise integer_promise(const Contract *contract, const Operation *op, Dtype type,
                               const uint64_t *operands);

Explanation explain_integer(const Contract *contract, const Operation *op, Dtype type,
                            const uint64_t *operands, uint64_t got);
