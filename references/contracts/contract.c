#include "references/contracts/contract.h"

const Contract *const contracts[] = {
    &contract_opencl,
    &contract_opencl_embedded,
    &contract_vulkan,
    &contract_cuda,
    &contract_hip,
    &contract_portable,
    NULL,
};

const Contract *contract_find(const char *name)
{
    for (const Contract *const *contract = contracts; *contract; contract++) {
        if (strcmp((*contract)->name, name) == 0)
            return *contract;
    }
    return NULL;
}

const Contract *contract_fast(const Contract *contract)
{
    return contract->fast ? contract->fast : contract;
}

bool contract_lists(const char *names, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = names; (at = strstr(at, name)); at += length) {
        if ((at == names || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    }
    return false;
}

static const Rule *find_rule(const Contract *contract, const Operation *op)
{
    for (; contract; contract = contract->base) {
        for (const Rule *rule = contract->rules; rule && rule->operators; rule++) {
            if (contract_lists(rule->operators, op->name))
                return rule;
        }
    }
    return NULL;
}

Promise contract_promise(const Contract *contract, const Operation *op, Dtype type,
                         FloatTraits traits)
{
    if (g_str_has_prefix(op->name, "native_"))
        contract = contract_fast(contract);
    Promise promise = {
        .contract = contract,
        .op = op,
        .type = type,
        .traits = traits,
        .rounding = ROUND_NEAREST_EVEN,
        .ulp_scale = 1,
        .clause = contract->clause,
    };
    const Rule *rule = find_rule(contract, op);
    /* The fp8 formats have no arithmetic in any API. */
    bool covered = dtype_in(type, contract->types) &&
                   (!dtype_in(type, TYPES_FP8) || (op->flags & OPERATION_MOVES));
    if (!rule || !covered)
        return promise;

    promise.bound = type == DTYPE_F64 ? rule->f64 : type == DTYPE_F32 ? rule->f32 : rule->f16;
    promise.terms = rule->terms;
    if (rule->clause)
        promise.clause = rule->clause;
    if (contract->adapt)
        contract->adapt(&promise);
    return promise;
}

Bound promise_bound(const Promise *promise, const double *operands)
{
    if (promise->bound.kind != BOUND_VARYING && promise->ulp_scale == 1)
        return promise->bound;
    Bound bound = promise->bound;
    if (bound.kind == BOUND_VARYING)
        bound = bound.at(promise->type, operands);
    if (bound.kind == BOUND_ULP)
        bound.amount *= promise->ulp_scale;
    return bound;
}

FloatTraits ieee_traits(Dtype type G_GNUC_UNUSED)
{
    return (FloatTraits){ true, true, ROUND_NEAREST_EVEN };
}
