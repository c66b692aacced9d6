#include "references/contracts/atomic_rules.h"

#include "base/order.h"
#include "references/judge/explain_exact.h"

uint64_t atomic_result(const Update *update, uint64_t old, uint64_t operand, uint64_t wanted)
{
    /* Unlike fmin and fmax, these keep the cell's value where the two are equal or unordered. */
    if (update->op == OP_ATOMIC_MIN)
        return value_is_less(update->type, operand, old) ? operand : old;
    if (update->op == OP_ATOMIC_MAX)
        return value_is_less(update->type, old, operand) ? operand : old;
    const uint64_t operands[] = { old, update->op == OP_ATOMIC_CMPXCHG ? wanted : operand,
                                  operand };
    uint64_t result = 0;
    operation_evaluate(&operations[update->op], update->type, operands, &result);
    return result;
}

/* A device's modes and traits describe its arithmetic instructions. Only Vulkan's bind its atomics
 * too, and its published text leaves out their infinities and NaN unless a module names its
 * fast-math flags. */
FloatTraits atomic_traits(const Contract *contract, const Update *update, FloatTraits device)
{
    if (update->via_cas)
        return device;
    if (!contract->atomics_follow_traits)
        return contract->most_lenient(update->type);
    device.keeps_specials &= device.names_fast_math;
    return device;
}

void atomic_init_judge(Judge *judge, const Contract *contract, const Update *update,
                       FloatTraits device)
{
    const Operation *op =
        update->op == OP_ATOMIC_XCHG ? &operations[OP_COPY] : operations[update->op].combines;
    judge_init(judge, contract, op, update->type, atomic_traits(contract, update, device), 1);
    /* An atomic minimum or maximum may give either of two zeros. The instruction, unlike a loop
     * around a comparison, passes over a quiet NaN. */
    judge->own.relaxations &= ~STRICT_ORDERED_ZEROS;
    if (!update->via_cas && judge->own.specials) {
        judge->own.relaxations &= ~RELAX_EITHER_NAN;
        judge->own.specials = NULL;
        judge->own.clause = contract->atomics_clause;
    }
    /* CUDA's atomic sum flushes subnormals regardless of the compiler's flags, and only Vulkan
     * promises more. */
    if (update->op == OP_ATOMIC_ADD && update->type == DTYPE_F32 && !update->local &&
        !update->via_cas && !contract->atomics_follow_traits)
        judge->own.relaxations |= RELAX_MAY_FLUSH;
}

Explanation explain_atomic(const Contract *contract, const Update *update, FloatTraits device,
                           const uint64_t *operands, uint64_t stored)
{
    unsigned arity = atomic_arity(update);
    g_autofree char *name = g_strconcat("atomic.", update_name(update->op), NULL);
    char *call = explain_call(name, update->type, operands, arity);
    uint64_t operand = operands[arity - 1];
    if (!dtype_is_float(update->type)) {
        uint64_t exact = atomic_result(update, operands[0], operand, operands[1]);
        return explain_exact(call, update->type, &exact, stored, contract->atomics_clause);
    }

    Judge judge;
    atomic_init_judge(&judge, contract, update, device);
    const uint64_t used[MAX_OPERANDS] = { update->op == OP_ATOMIC_XCHG ? operand : operands[0],
                                          operand };
    Explanation explanation = explain(&judge, used, stored);
    g_free(explanation.call);
    explanation.call = call;
    return explanation;
}
