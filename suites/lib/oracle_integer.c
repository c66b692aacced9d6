#include "suites/lib/oracle_integer.h"

#include "references/contracts/integer_rules.h"

typedef struct {
    const CaseRun *run;
    const Operation *op;
} IntegerCall;

/* The contract, with the operands that this device defines beyond it. */
static Contract on_device(const Contract *contract, const DeviceInfo *info)
{
    Contract extended = *contract;
    if (!info->lacks_feature[FEATURE_SIGNED_REMAINDER])
        extended.defined_hazards |= HAZARD_NEGATIVE_REMAINDER;
    return extended;
}

static IntegerRule own_rule(const CaseRun *run, const Operation *op, Dtype type)
{
    const DeviceInfo *info = run->device->info;
    const Contract contract = on_device(contract_find(info->contract), info);
    return integer_rule(&contract, op, type, run->only_operands);
}

bool single_integer_may_run(CaseRun *run, const Operation *op, Dtype type)
{
    IntegerRule rule = own_rule(run, op, type);
    if (!rule.is_defined)
        run_skip(run, SKIP_API, "the result is undefined, so it is not run (%s)", rule.clause);
    return rule.is_defined;
}

static Explanation explain_call(const Oracle *oracle, const CaseRun *run, uint64_t got)
{
    const IntegerCall *call = oracle->context;
    const Contract contract = on_device(run->contract, run->device->info);
    return explain_integer(&contract, call->op, oracle->expected->type, run->only_operands, got);
}

static Ruling rule_on_call(const Oracle *oracle, size_t index G_GNUC_UNUSED, uint64_t got)
{
    const IntegerCall *call = oracle->context;
    g_auto(Explanation) explanation = explain_call(oracle, call->run, got);
    return explanation.ruling;
}

static void describe_call(const Oracle *oracle, size_t index G_GNUC_UNUSED, uint64_t got,
                          Mismatch *mismatch)
{
    const IntegerCall *call = oracle->context;
    g_auto(Explanation) explanation = explain_call(oracle, call->run, got);
    mismatch->what = g_steal_pointer(&explanation.call);
}

Oracle *single_integer_oracle(CaseRun *run, const Operation *op, Dtype type)
{
    Array *expected = run_array(run, type, shape_flat(1));
    array_set(expected, 0, own_rule(run, op, type).result);
    IntegerCall *call = run_own(run, g_memdup2(&(IntegerCall){ run, op }, sizeof *call), g_free);
    Oracle *oracle = oracle_new(run, expected, rule_on_call, call);
    oracle->describe = describe_call;
    oracle->explain = explain_call;
    return oracle;
}
