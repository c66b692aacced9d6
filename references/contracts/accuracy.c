/* Looks up the rule for a math function in a contract. */
#include "references/contracts/tables.h"

const Contract *contract_fast(const Contract *contract)
{
    return contract->fast ? contract->fast : contract;
}

static const Contract *contract_for(const Contract *contract, const Operation *op)
{
    return op->flags & OPERATION_NATIVE ? contract_fast(contract) : contract;
}

/* Returns false if neither the contract nor its bases mention the operation. `found` is NULL for
 * one that is listed as unspecified. */
static bool find_row(const Contract *contract, const Operation *op, const BoundRow **found)
{
    *found = NULL;
    for (; contract; contract = contract->base) {
        *found = bound_row_find(contract->accuracy, op);
        if (*found || operation_in(op, contract->unspecified))
            return true;
    }
    return false;
}

bool contract_mentions(const Contract *contract, const Operation *op)
{
    const BoundRow *row;
    return find_row(contract_for(contract, op), op, &row);
}

AccuracyRule accuracy_rule(const Contract *contract, const Operation *op, Dtype type,
                           FloatTraits traits)
{
    contract = contract_for(contract, op);
    AccuracyRule rule = {
        .contract = contract,
        .op = op,
        .type = type,
        .traits = traits,
        .rounding = ROUND_NEAREST_EVEN,
        .ulp_scale = 1,
        .clause = contract->clause,
    };
    const BoundRow *row;
    find_row(contract, op, &row);
    unsigned types = op->flags & OPERATION_MOVES ? contract->types : contract_math_types(contract);
    if (!row || !dtype_in(type, types))
        return rule;

    rule.bound = type == DTYPE_F64 ? row->f64 : type == DTYPE_F32 ? row->f32 : row->f16;
    rule.relaxations = row->relaxations;
    if (row->clause)
        rule.clause = row->clause;
    if (contract->adapt)
        contract->adapt(&rule);
    return rule;
}

Bound rule_bound(const AccuracyRule *rule, const double *operands)
{
    if (rule->bound.kind != BOUND_VARYING && rule->ulp_scale == 1)
        return rule->bound;
    Bound bound = rule->bound;
    if (bound.kind == BOUND_VARYING)
        bound = bound.at(rule->type, operands);
    if (bound.kind == BOUND_ULP)
        bound.amount *= rule->ulp_scale;
    return bound;
}

FloatTraits ieee_traits(Dtype type G_GNUC_UNUSED)
{
    return (FloatTraits){ true, true, ROUND_NEAREST_EVEN };
}
