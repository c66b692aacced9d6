#include "references/contracts/integer_rules.h"

#include "references/contracts/tables.h"
#include "references/judge/explain_exact.h"

static const char *defining_clause(const IntegerContract *integers, const Operation *op)
{
    const OperationClause *row = integers->defined;
    while (row->ids && !operation_in(op, row->ids))
        row++;
    return row->clause;
}

static IntegerRule rule_of(const Contract *contract, const Operation *op, Dtype type,
                           const uint64_t *operands)
{
    const IntegerContract *integers = contract->integers;
    bool is_promoted = dtype_width(type) < 32 && operation_in(op, integers->promoted);
    Dtype computed = is_promoted ? DTYPE_I32 : type;
    uint64_t x[MAX_ARITY] = { 0 };
    for (unsigned k = 0; k < op->arity; k++)
        x[k] = (uint64_t)dtype_extend(type, operands[k]) & dtype_mask(computed);

    unsigned hazards = operation_hazards(op, computed, x) & ~contract->defined_hazards;
    for (const HazardClause *row = integers->undefined; row->hazard; row++) {
        if (hazards & row->hazard)
            return (IntegerRule){ .clause = row->clause };
    }
    IntegerRule rule = { .clause = defining_clause(integers, op) };
    rule.is_defined = operation_evaluate(op, computed, x, &rule.result);
    rule.result &= dtype_mask(type);
    return rule;
}

static IntegerRule consensus(const char *clause, const Operation *op, Dtype type,
                             const uint64_t *operands)
{
    IntegerRule rule = { 0 };
    for (const Contract *const *contract = contracts; *contract; contract++) {
        if ((*contract)->integers->consensus_clause)
            continue;
        rule = rule_of(*contract, op, type, operands);
        if (!rule.is_defined)
            return rule;
    }
    rule.clause = clause;
    return rule;
}

IntegerRule integer_rule(const Contract *contract, const Operation *op, Dtype type,
                         const uint64_t *operands)
{
    const IntegerContract *integers = contract->integers;
    if (integers->consensus_clause)
        return consensus(integers->consensus_clause, op, type, operands);
    if (operation_in(op, integers->absent.ids))
        return (IntegerRule){ .clause = integers->absent.clause };
    return rule_of(contract, op, type, operands);
}

Explanation explain_integer(const Contract *contract, const Operation *op, Dtype type,
                            const uint64_t *operands, uint64_t got)
{
    IntegerRule rule = integer_rule(contract, op, type, operands);
    return explain_exact(explain_call(op->name, type, operands, op->arity), type,
                         rule.is_defined ? &rule.result : NULL, got, rule.clause);
}
